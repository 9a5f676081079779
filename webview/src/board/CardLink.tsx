import { useAtomValue } from "jotai";
import type { ReactNode } from "react";
import { StaleMark } from "../hosts/entry.tsx";
import { formatMoment } from "../i18n/format.ts";
import { languageAtom } from "../i18n/messages.ts";
import { useAway } from "../rpc/remotes.ts";
import { sessionLink } from "../session-list/link.ts";
import { type ListedSession, projectName, projectOf } from "../session-list/listing.ts";
import { useMessages } from "../session-list/messages.ts";
import { Icon } from "../ui/Icon.tsx";

export function CardLink({ session }: { session: ListedSession }): ReactNode {
  const t = useMessages();
  const language = useAtomValue(languageAtom);
  const { title, cwd, status, unread, problem, updatedAt } = session.summary;
  const away = useAway(session.host);
  return (
    <a className="card-link" title={`${title}\n${cwd}`} {...sessionLink(session)}>
      <span className="line">
        <span className="grow truncate">{title || t.untitled}</span>{" "}
        {problem && <Icon name="error" className="danger" label={t.unreadable} />}
        {away && status !== "idle" && <StaleMark />}
        {!away && status === "running" && <Icon name="spinner" className="muted" />}
        {status === "idle" && unread && <span className="dot idle" role="img" aria-label={t.unread} title={t.unread} />}
      </span>{" "}
      <span className="line muted small">
        <span className="grow truncate">{projectName(session.host, projectOf(session.summary))}</span>{" "}
        {formatMoment(updatedAt, language)}
      </span>
    </a>
  );
}
