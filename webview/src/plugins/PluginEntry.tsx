import { historySourceNames, type PluginInfo } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import type { ReactNode } from "react";
import { Entry, type EntryStatus } from "../extensions/EntryList.tsx";
import { SavedSwitch } from "../extensions/SavedSwitch.tsx";
import type { FolderSettings } from "../settings/view.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { withTilde } from "../ui/paths.ts";
import { useMessages } from "./messages.ts";
import { useTask } from "./useTask.tsx";

export const programNames = { wave: historySourceNames.wave, claude: historySourceNames["claude-code"] };

const TONES = { missing: "waiting", failed: "bad", waiting: "waiting", barred: "off" } satisfies Record<
  string,
  EntryStatus["tone"]
>;

interface PluginEntryProps {
  settings: FolderSettings;
  plugin: PluginInfo;
  /** The organisation decides whether it is on. */
  locked: boolean;
}

export function PluginEntry({ settings, plugin, locked }: PluginEntryProps): ReactNode {
  const t = useMessages();
  const { host, cwd } = settings;
  const home = useAtomValue(host.infoAtom)?.home;
  const { id, name, status, switches, installedBy, root } = plugin;
  const { run, progress } = useTask(settings, id);
  const setHere = (switches.local ?? switches.project) !== undefined;
  const layer = setHere ? "local" : "user";
  const on = status === "on" || status === "missing" || status === "failed";
  const update = (): void =>
    run(async (signal) =>
      ((await host.request("plugin/update", { cwd, id }, signal)).changed ? t.updated : t.upToDate)(name),
    );
  const install = (): void =>
    run(async (signal) => {
      await host.request("plugin/install", { cwd, source: id, layer }, signal);
      return t.installedNamed(name);
    });
  const remove = (): void => run(() => host.request("plugin/remove", { cwd, id }).then(() => t.removed(name)));
  const facts = [
    plugin.version,
    plugin.newer && t.newer(plugin.newer),
    withTilde(home, plugin.source),
    installedBy && installedBy !== "wavedeck" && t.installedBy(programNames[installedBy]),
    setHere && t.setHere,
  ];
  return (
    <Entry
      name={name}
      description={plugin.description}
      status={status === "on" || status === "off" ? undefined : { tone: TONES[status], text: t.statuses[status] }}
      problem={plugin.problems.join("\n")}
      actions={
        <>
          {status === "missing" && (
            <Button aria-label={t.installNamed(name)} onClick={install}>
              {t.install}
            </Button>
          )}
          {root && status !== "barred" && (
            <Button aria-label={t.updateNamed(name)} onClick={update}>
              {t.update}
            </Button>
          )}
          <SavedSwitch
            label={t.turnedOn}
            aria-label={t.switchNamed(name)}
            saved={on}
            disabled={locked || status === "barred"}
            save={(value) => settings.save(layer, [{ key: `enabledPlugins.${id}`, action: "set", value }])}
          />
          <span className="plugin-removal">
            {installedBy === "wavedeck" && !(locked && on) && (
              <IconButton icon="trash" label={t.removeNamed(name)} onClick={remove} />
            )}
          </span>
        </>
      }
    >
      <p className="muted small">{facts.filter(Boolean).join(" · ")}</p>
      {plugin.provides.length > 0 && (
        <p className="plugin-kinds">
          {plugin.provides.map((kind) => (
            <span key={kind} className="layer">
              {t.kinds[kind]}
            </span>
          ))}
        </p>
      )}
      {progress}
    </Entry>
  );
}
