import type { Answer } from "@wavedeck/protocol";
import { useAtom, useAtomValue } from "jotai";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { AskCard } from "../asks/AskCard.tsx";
import { focusAsk } from "../asks/focus.ts";
import { HostNotice } from "../hosts/entry.tsx";
import { PlaceContext } from "../ide/place.ts";
import { hashOf } from "../navigation/navigation.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useAway } from "../rpc/remotes.ts";
import { sessionOf } from "../session/session.ts";
import type { ListedSession } from "../session-list/listing.ts";
import { Loading } from "../ui/Loading.tsx";
import { CardLink } from "./CardLink.tsx";
import { useMessages } from "./messages.ts";

/**
 * The waiting sessions with their requests, longest waiting first, so that a new one pushes none from under the
 * pointer. The focus only ever moves to a card's title by itself: a key meant for one request cannot answer the next.
 */
export function Inbox({ sessions }: { sessions: ListedSession[] }): ReactNode {
  const t = useMessages();
  const list = useRef<HTMLUListElement>(null);
  const place = useRef(0);
  const titles = (): HTMLElement[] => [...(list.current?.querySelectorAll<HTMLElement>(".card-link") ?? [])];
  useEffect(() => list.current?.querySelector<HTMLElement>(".card-link")?.focus(), []);
  // A card that leaves takes the focus with it, so the one that moves up into its place gets it.
  useEffect(() => {
    if (document.activeElement !== document.body || !document.hasFocus()) return;
    const heir = titles()[place.current] ?? titles().at(-1) ?? list.current?.parentElement?.querySelector("h2");
    heir?.focus({ preventScroll: true });
  });

  const handleKey = (event: KeyboardEvent<HTMLElement>, at: number): void => {
    const next = { ArrowDown: (at + 1) % sessions.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    const onTitle = event.target === titles()[at];
    if ((event.key === "Enter" && event.altKey) || (event.key === "ArrowRight" && onTitle))
      focusAsk(event.currentTarget);
    else if (event.key === "Escape" && !onTitle && !event.nativeEvent.isComposing) titles()[at]?.focus();
    else if (next !== undefined && onTitle) titles().at(next)?.focus();
    else return;
    event.preventDefault();
  };

  return (
    <>
      <ul ref={list} className="inbox plain-list">
        {sessions
          .toSorted((a, b) => a.summary.updatedAt - b.summary.updatedAt)
          .map((session, index) => (
            <li
              key={hashOf(session)}
              className="card"
              onFocus={() => (place.current = index)}
              onKeyDown={(event) => handleKey(event, index)}
            >
              <CardLink session={session} />
              <Request listed={session} onAnswered={() => titles()[index]?.focus()} />
            </li>
          ))}
      </ul>
      {sessions.length > 0 && <p className="inbox-keys muted small">{t.keys}</p>}
    </>
  );
}

function Request({ listed, onAnswered }: { listed: ListedSession; onAnswered(): void }): ReactNode {
  const session = sessionOf(listed.host, listed.sessionId);
  useEffect(() => session.watch(), [session]);
  const state = useAtomValue(session.stateAtom);
  const attachProblem = useAtomValue(session.attachProblemAtom);
  const [failure, setFailure] = useAtom(session.actionProblemAtom);
  // Its request may have been answered elsewhere, and no answer could be delivered.
  if (useAway(session.host)) return <HostNotice host={session.host} />;
  if (attachProblem) return <ProblemView problem={attachProblem} onRetry={() => session.attach()} />;
  const [ask, ...others] = state?.asks ?? [];
  if (!state || !ask) return <Loading />;

  const answer = (answer: Answer): void => {
    onAnswered();
    void session.act("session/answer", { askId: ask.id, answer });
  };
  return (
    <PlaceContext value={{ host: session.host, cwd: state.cwd }}>
      <AskCard
        key={ask.id}
        session={session}
        ask={ask}
        cwd={state.cwd}
        others={others.length}
        from={state.title}
        onAnswer={answer}
      />
      {failure && <ProblemView problem={failure} onDismiss={() => setFailure(null)} />}
    </PlaceContext>
  );
}
