import "./settings.css";
import { atom, useAtom, useAtomValue, useSetAtom } from "jotai";
import { Tabs } from "radix-ui";
import type { KeyboardEvent, ReactNode } from "react";
import { newChatOf } from "../chat/new-chat.ts";
import { extensionTabs, type Tab } from "../extensions/tabs.ts";
import { HostGate, HostNotice, HostPicker } from "../hosts/entry.tsx";
import { openChatAtom, screenAtom } from "../navigation/navigation.ts";
import { wideAtom } from "../navigation/shown.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import type { Host } from "../rpc/host.ts";
import { useAway } from "../rpc/remotes.ts";
import { sessionOf } from "../session/session.ts";
import { IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Loading } from "../ui/Loading.tsx";
import { baseName } from "../ui/paths.ts";
import { GlobalSection } from "./GlobalSection.tsx";
import { ModelsSection } from "./ModelsSection.tsx";
import { useMessages } from "./messages.ts";
import { SettingsProblems } from "./Notices.tsx";
import { isSettingsTab, type Section, sectionAtom, sections } from "./open.ts";
import { PermissionsSection } from "./PermissionsSection.tsx";
import { PersonalisationSection } from "./PersonalisationSection.tsx";
import { ProjectSection } from "./ProjectSection.tsx";
import { Toasts } from "./Toasts.tsx";
import { settingsOf } from "./view.ts";

const parts: Record<Section, Tab> = {
  global: ["settings", GlobalSection],
  models: ["cloud", ModelsSection],
  permissions: ["shield", PermissionsSection],
  personalisation: ["idea", PersonalisationSection],
  project: ["folder", ProjectSection],
  ...extensionTabs,
};

/** Holds until the page is left. */
const pickedHostAtom = atom<Host | null>(null);
pickedHostAtom.onMount = (pick) => () => pick(null);

/** The settings of the chat that the user came from, or of a new one on the host that they picked here. */
const shownAtom = atom((get) => {
  const { host: chatHost, sessionId } = get(openChatAtom);
  const host = get(pickedHostAtom) ?? chatHost;
  const state = sessionId === null || host !== chatHost ? null : get(sessionOf(host, sessionId).stateAtom);
  return settingsOf(host, state && !state.folderMissing ? state.cwd : get(newChatOf(host).settingsAtom).cwd);
});

export function SettingsPage(): ReactNode {
  const t = useMessages();
  const setScreen = useSetAtom(screenAtom);
  const [section, setSection] = useAtom(sectionAtom);
  const settings = useAtomValue(shownAtom);
  const { view, problem } = useAtomValue(settings.loadedAtom);
  const { host } = settings;
  const pickHost = useSetAtom(pickedHostAtom);
  const away = useAway(host);
  const wide = useAtomValue(wideAtom);
  const [, Part] = parts[section];
  const handleKey = ({ key, defaultPrevented, target }: KeyboardEvent): void => {
    const taken = defaultPrevented || (target as Element).closest("input, textarea, dialog");
    if (key === "Escape" && !taken && !isSettingsTab) setScreen("chat");
  };
  return (
    <main className="settings" onKeyDown={handleKey}>
      <div className="toolbar">
        {!isSettingsTab && <IconButton icon="arrowLeft" label={t.back} onClick={() => setScreen("chat")} autoFocus />}
        <h1 className="grow settings-title">{t.title}</h1>
        <HostPicker host={host} variant="quiet" onPick={pickHost} />
        {settings.cwd && (
          <span className="settings-folder line muted small" title={settings.cwd}>
            <Icon name="folder" />
            <span className="truncate">{baseName(settings.cwd)}</span>
          </span>
        )}
      </div>
      <Tabs.Root
        className="settings-body"
        orientation={wide ? "vertical" : "horizontal"}
        value={section}
        onValueChange={(value) => setSection(value as Section)}
      >
        {/* Radix would make the list the tab stop, which leads nowhere until its effects have run. */}
        <Tabs.List className="settings-tabs" aria-label={t.sectionList} tabIndex={-1}>
          {sections.map((name) => (
            <Tabs.Trigger key={name} value={name} className="settings-tab" tabIndex={name === section ? 0 : -1}>
              <Icon name={parts[name][0]} />
              {t.sections[name]}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <Tabs.Content key={section} value={section} className="settings-scroll">
          <div className="settings-content">
            <h2 className="headline">{t.sections[section]}</h2>
            {host.name && <p className="muted">{t.ofHost(host.name)}</p>}
            {away && (view ? <HostNotice host={host} /> : <HostGate host={host} />)}
            {problem && <ProblemView problem={problem} onRetry={settings.load} />}
            {view && <SettingsProblems problems={view.setup.problems} />}
            {view ? (
              <Part key={`${host.id} ${settings.cwd}`} settings={settings} view={view} />
            ) : (
              !problem && !away && <Loading />
            )}
          </div>
        </Tabs.Content>
      </Tabs.Root>
      <Toasts />
    </main>
  );
}
