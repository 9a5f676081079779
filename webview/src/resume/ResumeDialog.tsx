import { Input } from "../ui/Fields.tsx";
import "./resume.css";
import { type Problem, toProblem } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { useComposition } from "../composer/useComposition.ts";
import { formatMoment } from "../i18n/format.ts";
import { languageAtom } from "../i18n/messages.ts";
import { closeDialog } from "../navigation/dialog.ts";
import { hashOf, openChat } from "../navigation/navigation.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import type { Host } from "../rpc/host.ts";
import { type ListedSession, listed, projectOf, sessionPages } from "../session-list/listing.ts";
import { foldCase } from "../session-list/matching.ts";
import { useMessages as useListMessages } from "../session-list/messages.ts";
import { RowList, type RowListHandle } from "../session-list/RowList.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Loading } from "../ui/Loading.tsx";
import { withTilde } from "../ui/paths.ts";
import { useMessages } from "./messages.ts";

const ROW_PX = 44;

interface Stored {
  sessions: ListedSession[];
  complete?: boolean;
  problem?: Problem;
}

/** Every session on a host's disk, also those that programs started and that the tree leaves out. */
export function ResumeDialog({ host }: { host: Host }): ReactNode {
  const t = useMessages();
  const { sessions, complete, problem, retry } = useStoredSessions(host);
  const [text, setText] = useState("");
  const list = useRef<RowListHandle>(null);
  const composition = useComposition();
  const wanted = foldCase(text.trim());
  const matches = sessions.filter(
    ({ foldedTitle, summary }) => foldedTitle.includes(wanted) || foldCase(projectOf(summary)).includes(wanted),
  );

  const handleKey = (event: KeyboardEvent): void => {
    if (composition.owns(event) || !matches[0]) return;
    if (event.key === "ArrowDown") list.current?.focus(0);
    else if (event.key === "Enter") resume(matches[0]);
    else return;
    event.preventDefault();
  };

  return (
    <Dialog title={host.name ? `${t.title} · ${host.name}` : t.title} className="resume" onClose={closeDialog}>
      <Input
        aria-label={t.search}
        placeholder={t.search}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={handleKey}
        {...composition.handlers}
      />
      {problem && <ProblemView problem={problem} onRetry={retry} />}
      <RowList ref={list} label={t.stored} rows={matches} rowHeight={ROW_PX} keyOf={hashOf}>
        {(session) => <StoredRow session={session} />}
      </RowList>
      {matches.length === 0 && !complete && !problem && <Loading />}
      {matches.length === 0 && complete && (
        <div className="empty-state" role="status">
          <p>{sessions.length > 0 ? t.noMatch : t.empty}</p>
        </div>
      )}
    </Dialog>
  );
}

function resume(session: ListedSession): void {
  closeDialog();
  openChat(session);
}

function StoredRow({ session }: { session: ListedSession }): ReactNode {
  const t = useListMessages();
  const language = useAtomValue(languageAtom);
  const home = useAtomValue(session.host.infoAtom)?.home;
  const { title, cwd, updatedAt, problem } = session.summary;
  return (
    <button type="button" className="resume-row" title={`${title}\n${cwd}`} onClick={() => resume(session)}>
      <span className="line">
        <span className="grow truncate">{title || t.untitled}</span>{" "}
        {problem && <Icon name="error" className="danger" label={t.unreadable} />}
        <span className="muted small">{formatMoment(updatedAt, language)}</span>
      </span>{" "}
      <span className="muted small truncate">{withTilde(home, projectOf(session.summary))}</span>
    </button>
  );
}

function useStoredSessions(host: Host): Stored & { retry(): void } {
  const [source, setSource] = useState({ host });
  const [stored, setStored] = useState<Stored>({ sessions: [] });
  useEffect(() => {
    let stale = false;
    const load = async (): Promise<void> => {
      let sessions: ListedSession[] = [];
      for await (const page of sessionPages(source.host, true)) {
        if (stale) return;
        sessions = [...sessions, ...page.map((summary) => listed(source.host, summary))];
        setStored({ sessions });
      }
      setStored({ sessions, complete: true });
    };
    load().catch((error: unknown) => setStored(({ sessions }) => ({ sessions, problem: toProblem(error) })));
    return () => {
      stale = true;
    };
  }, [source]);
  return { ...stored, retry: () => setSource({ host }) };
}
