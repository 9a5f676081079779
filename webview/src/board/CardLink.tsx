import { useAtomValue } from "jotai";
import type { ReactNode } from "react";
import { formatMoment } from "../i18n/format.ts";
import { languageAtom } from "../i18n/messages.ts";
import { sessionLink } from "../session-list/link.ts";
import { type ListedSession, projectOf } from "../session-list/listing.ts";
import { useMessages } from "../session-list/messages.ts";
import { Icon } from "../ui/Icon.tsx";
import { baseName } from "../ui/paths.ts";

export function CardLink({ session }: { session: ListedSession }): ReactNode {
  const t = useMessages();
  const language = useAtomValue(languageAtom);
  const { title, cwd, status, unread, problem, updatedAt } = session.summary;
  return (
    <a className="card-link" title={`${title}\n${cwd}`} {...sessionLink(session)}>
      <span className="line">
        <span className="grow truncate">{title || t.untitled}</span>{" "}
        {problem && <Icon name="error" className="danger" label={t.unreadable} />}
        {status === "running" && <Icon name="spinner" className="muted" />}
        {status === "idle" && unread && <span className="dot idle" role="img" aria-label={t.unread} title={t.unread} />}
      </span>{" "}
      <span className="line muted small">
        <span className="grow truncate">{baseName(projectOf(session.summary))}</span>{" "}
        {formatMoment(updatedAt, language)}
      </span>
    </a>
  );
}
