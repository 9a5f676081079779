import "./detail.css";
import type { Snippet } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type ReactNode, type Ref, useEffect, useImperativeHandle, useMemo, useRef, useState } from "react";
import { PlaceContext } from "../ide/place.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import type { Host } from "../rpc/host.ts";
import { RowList } from "../transcript/RowList.tsx";
import { RowView } from "../transcript/RowView.tsx";
import { IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Loading } from "../ui/Loading.tsx";
import type { Listed } from "./browsing.ts";
import { SnippetText } from "./Columns.tsx";
import { Actions, Facts, Summary } from "./DetailHeader.tsx";
import { useMessages } from "./messages.ts";
import { PastConversation } from "./past-conversation.ts";
import { useDetailActions } from "./useDetailActions.tsx";
import { useJumps } from "./useJumps.ts";

/** What each key does to the chosen conversation, wherever in the view it is pressed. */
export type DetailKeys = Record<string, () => void>;

interface DetailProps {
  host: Host;
  listed: Listed;
  onBack(): void;
  ref: Ref<DetailKeys>;
}

export function Detail({ host, listed: { session, snippets }, onBack, ref }: DetailProps): ReactNode {
  const t = useMessages();
  const [conversation] = useState(() => new PastConversation(host, { source: session.source, id: session.id }));
  const detail = useAtomValue(conversation.detailAtom);
  const problem = useAtomValue(conversation.problemAtom);
  const connected = useAtomValue(host.statusAtom) === "connected";
  // Read again when it changes on disk.
  useEffect(() => (connected ? conversation.load() : undefined), [conversation, connected, session.updatedAt]);

  const frame = useRef<HTMLDivElement>(null);
  const jumps = useJumps(conversation, frame, detail && snippets?.[0]);
  const actions = useDetailActions(host, session, detail, () => conversation.load());
  useImperativeHandle(ref, () => ({
    Enter: actions.resume,
    c: actions.continueHere,
    s: actions.summarize,
    "[": () => jumps.toPrompt(-1),
    "]": () => jumps.toPrompt(1),
  }));
  const cwd = session.cwd ?? "";
  const place = useMemo(() => ({ host, cwd }), [host, cwd]);

  return (
    <section className="history-detail" aria-label={t.details} tabIndex={-1}>
      <div className="history-head stack">
        <div className="line">
          <IconButton className="history-back" icon="arrowLeft" label={t.conversations} onClick={onBack} />
          <h2 className="grow">{session.title}</h2>
        </div>
        <Facts host={host} session={session} detail={detail} />
        <Summary session={session} detail={detail} actions={actions} />
        <div className="history-actions line">
          <Actions host={host} session={session} detail={detail} actions={actions} />
          <span className="grow" />
          <IconButton icon="chevronUp" label={t.previousPrompt} onClick={() => jumps.toPrompt(-1)} />
          <IconButton icon="chevronDown" label={t.nextPrompt} onClick={() => jumps.toPrompt(1)} />
        </div>
        {detail?.partial && (
          <p className="line muted small">
            <Icon name="warning" className="small warning" />
            {t.partial}
          </p>
        )}
        {actions.problem && <ProblemView problem={actions.problem} />}
        {snippets && snippets.length > 1 && (
          <Matches snippets={snippets} markedId={jumps.mark?.id} onPick={jumps.toMatch} />
        )}
      </div>
      {problem && <ProblemView problem={problem} onRetry={() => conversation.load()} />}
      <div ref={frame} className="transcript-frame">
        {detail ? (
          <PlaceContext value={place}>
            <RowList source={conversation.rows} mark={jumps.mark} loadOlder={() => conversation.loadOlder()}>
              {(row) => <RowView session={conversation} row={row} cwd={cwd} final={false} />}
            </RowList>
          </PlaceContext>
        ) : (
          !problem && <Loading />
        )}
      </div>
      {actions.dialog}
    </section>
  );
}

function Matches(props: { snippets: Snippet[]; markedId?: string; onPick(snippet: Snippet): void }): ReactNode {
  const t = useMessages();
  return (
    <ul className="history-matches plain-list small" aria-label={t.matches}>
      {props.snippets.map((snippet) => (
        <li key={snippet.itemId}>
          <button
            type="button"
            className="disclosure"
            aria-current={snippet.itemId === props.markedId || undefined}
            onClick={() => props.onPick(snippet)}
          >
            <Icon name="search" className="small" />
            <span className="truncate">
              <SnippetText snippet={snippet} />
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
