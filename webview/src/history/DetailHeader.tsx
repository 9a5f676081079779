import { type HistoryDetail, type HistorySession, historySourceNames } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import type { ReactNode } from "react";
import { languageAtom } from "../i18n/messages.ts";
import type { Host } from "../rpc/host.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Menu, MenuItem } from "../ui/Menu.tsx";
import { useMessages as useUiMessages } from "../ui/messages.ts";
import { withTilde } from "../ui/paths.ts";
import { announce } from "../worktree/outcomes.tsx";
import { useMessages } from "./messages.ts";
import type { DetailActions } from "./useDetailActions.tsx";

interface DetailHeaderProps {
  host: Host;
  session: HistorySession;
  detail: HistoryDetail | undefined;
  actions: DetailActions;
}

export function Facts({ host, session, detail }: Omit<DetailHeaderProps, "actions">): ReactNode {
  const t = useMessages();
  const home = useAtomValue(host.infoAtom)?.home;
  const dates = new Intl.DateTimeFormat(useAtomValue(languageAtom), { dateStyle: "medium", timeStyle: "short" });
  const { source, cwd, branch, createdAt, updatedAt } = session;
  const gone = cwd && detail?.folderExists === false;
  return (
    <ul className="history-facts plain-list muted small">
      <li>{historySourceNames[source]}</li>
      <li title={cwd ?? undefined}>
        {gone ? (
          <Icon name="warning" className="small warning" label={t.folderGone} />
        ) : (
          <Icon name="folder" className="small" />
        )}
        <span className="truncate">{cwd ? withTilde(home, cwd) : t.noFolder}</span>
      </li>
      {branch && (
        <li>
          <Icon name="branch" className="small" />
          <span className="truncate">{branch}</span>
        </li>
      )}
      <li>{dates.formatRange(Math.min(createdAt, updatedAt), updatedAt)}</li>
      {detail && <li>{t.messages(detail.messages)}</li>}
    </ul>
  );
}

export function Summary({ session, detail, actions }: Omit<DetailHeaderProps, "host">): ReactNode {
  const t = useMessages();
  const { from = "prompt", text = "" } = detail?.summary ?? {};
  const repeatsTitle = from === "prompt" && text.replace(/\s+/g, " ") === session.title;
  return (
    <div className="history-summary" data-from={from}>
      <p className="grow" title={text} aria-live="polite">
        <span className="muted">{repeatsTitle ? t.noSummary : detail && t.summaries[from]}</span>{" "}
        {!repeatsTitle && text}
      </p>
      {from !== "model" && (
        <Button
          variant="link"
          icon={actions.summarizing ? "spinner" : undefined}
          title={t.summarizeHint}
          onClick={actions.summarize}
        >
          {t.summarize}
        </Button>
      )}
    </div>
  );
}

export function Actions({ host, session, detail, actions }: DetailHeaderProps): ReactNode {
  const t = useMessages();
  const { source, cwd, path, resume } = session;
  const { copied } = useUiMessages();
  const copy = (text: string) => (): void => void navigator.clipboard.writeText(text).then(() => announce(copied));
  const ours = source === "wavedeck";
  return (
    <>
      {actions.resumeHere ? (
        <Button variant="primary" title={t.resumeHereHint(historySourceNames[source])} onClick={actions.resumeHere}>
          {t.resumeHere}
        </Button>
      ) : (
        <Button variant="primary" aria-keyshortcuts="C" onClick={actions.continueHere}>
          {ours ? t.open : t.continueHere}
        </Button>
      )}
      {!ours && (
        <Button icon="terminal" disabled={!resume} title={resume?.join(" ") ?? t.cannotResume} onClick={actions.resume}>
          <span className="history-long truncate">{t.resumeIn(historySourceNames[source])}</span>
          <span className="history-short">{actions.resumeHere ? t.inTerminal : t.resume}</span>
        </Button>
      )}
      <Menu trigger={<IconButton icon="more" label={t.moreActions} />}>
        {actions.resumeHere && <MenuItem icon="branch" label={t.continueCopy} onSelect={actions.continueHere} />}
        {resume && !host.name && detail?.systemTerminal && (
          <MenuItem icon="terminal" label={t.systemTerminal} onSelect={actions.resumeInSystem} />
        )}
        {!host.ideView && detail?.folderExists && (
          <MenuItem icon="terminal" label={t.shellHere} onSelect={actions.openShell} />
        )}
        {cwd && <MenuItem icon="copy" label={t.copyFolder} onSelect={copy(cwd)} />}
        <MenuItem icon="copy" label={t.copyPath} onSelect={copy(path)} />
        {resume && <MenuItem icon="copy" label={t.copyCommand} onSelect={copy(resume.join(" "))} />}
      </Menu>
    </>
  );
}
