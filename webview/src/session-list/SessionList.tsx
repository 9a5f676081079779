import "./session-list.css";
import { useAtomValue } from "jotai";
import { type KeyboardEvent, type MouseEvent, memo, type ReactNode, useEffect, useRef } from "react";
import { formatMoment } from "../i18n/format.ts";
import { languageAtom } from "../i18n/messages.ts";
import { hashOf, openChat, openChatAtom, openNewChat, screenAtom } from "../navigation/navigation.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { sessionOf } from "../session/session.ts";
import { SettingsButton } from "../settings/SettingsButton.tsx";
import { IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Loading } from "../ui/Loading.tsx";
import { baseName } from "../ui/paths.ts";
import { type ListedSession, listedSessionsAtom, listProgressAtom, reloadSessions } from "./listing.ts";
import { useMessages } from "./messages.ts";

export function SessionList(): ReactNode {
  const t = useMessages();
  const sessions = useAtomValue(listedSessionsAtom);
  const { complete: started, problem } = useAtomValue(listProgressAtom);
  const open = useAtomValue(openChatAtom);
  const openIndex = sessions.findIndex(({ host, summary }) => host === open.host && summary.id === open.sessionId);

  // In a narrow view the list replaces the chat, along with the button that had the focus.
  const nav = useRef<HTMLElement>(null);
  const inFront = useAtomValue(screenAtom) === "sessions";
  useEffect(() => {
    if (inFront) nav.current?.querySelector<HTMLElement>("a[tabindex='0']")?.focus();
  }, [inFront]);

  return (
    <nav ref={nav} className="session-list" aria-label={t.sessions}>
      <div className="toolbar">
        <h1 className="grow">{t.sessions}</h1>
        <IconButton icon="add" label={t.newChat} onClick={openNewChat} />
        <SettingsButton />
      </div>
      <div className="session-list-body">
        <ul className="plain-list" onKeyDown={moveFocus}>
          {sessions.map((session, index) => (
            <SessionRow
              key={`${session.host.id}/${session.summary.id}`}
              {...session}
              current={index === openIndex}
              tabStop={index === Math.max(openIndex, 0)}
            />
          ))}
        </ul>
        {problem && <ProblemView problem={problem} onRetry={reloadSessions} />}
        {!problem && !started && <Loading />}
        {started && sessions.length === 0 && (
          <div className="empty-state">
            <p>{t.empty}</p>
          </div>
        )}
      </div>
    </nav>
  );
}

/** The list is one tab stop, and the arrow keys move within it. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const links = [...event.currentTarget.querySelectorAll("a")];
  const at = links.indexOf(event.target as HTMLAnchorElement);
  const targets: Record<string, number> = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: links.length - 1 };
  const target = targets[event.key];
  if (target === undefined) return;
  event.preventDefault();
  links[target]?.focus();
}

type SessionRowProps = ListedSession & { current: boolean; tabStop: boolean };

const SessionRow = memo(function SessionRow({ host, summary, current, tabStop }: SessionRowProps): ReactNode {
  const t = useMessages();
  const language = useAtomValue(languageAtom);
  const address = { host, sessionId: summary.id };
  const open = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openChat(address);
  };
  return (
    <li>
      <a
        className="session-row"
        href={hashOf(address)}
        title={`${summary.title}\n${summary.cwd}`}
        aria-current={current ? "page" : undefined}
        tabIndex={tabStop ? 0 : -1}
        onMouseDown={() => sessionOf(host, summary.id).preload()}
        onClick={open}
      >
        <span className="line">
          <span className="grow truncate">{summary.title || t.untitled}</span>
          {summary.problem && <Icon name="error" className="danger" label={t.unreadable} />}
          {summary.status === "running" && <Icon name="spinner" className="muted" label={t.running} />}
          {summary.status === "waiting" && <Icon name="question" className="warning" label={t.waiting} />}
        </span>
        <span className="line muted small">
          <span className="grow truncate">{baseName(summary.cwd)}</span>
          {formatMoment(summary.updatedAt, language)}
        </span>
      </a>
    </li>
  );
});
