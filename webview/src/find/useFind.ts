import { type FindQuery, findPattern, type Problem } from "@wavedeck/protocol";
import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { store } from "../rpc/store.ts";
import type { FindRequest } from "./find.ts";
import { nearest, ordinalOf, type Position, step, total } from "./matches.ts";
import { bringIntoView, nthOrLast, rangesIn } from "./ranges.ts";
import type { FindProps } from "./SessionFind.tsx";
import { drawnRows, useHighlights } from "./useHighlights.ts";
import { useMatches } from "./useMatches.ts";

export const LONGEST_QUERY = 1000;

interface Finding {
  query: FindQuery;
  setQuery(query: FindQuery): void;
  /** Undefined until the agent has answered. `at` counts from one, and is zero on no match. */
  count?: { at: number; of: number; complete: boolean };
  /** Why the text is no regular expression. */
  mistake?: string;
  problem?: Problem;
  move(by: 1 | -1): void;
}

/** The state behind the find bar, and what it does to the conversation. */
export function useFind({ session, frame, onMark }: FindProps, request: FindRequest): Finding {
  const [query, setQuery] = useState<FindQuery>({ text: "" });
  const [position, setPosition] = useState<Position>();
  const { pattern, mistake } = useMemo(() => compile(query), [query]);
  const { found, problem } = useMatches(session, pattern && query) ?? {};
  /** The query that has had its landing. Its later answers change the count and do not move the reader. */
  const landed = useRef<FindQuery>(undefined);
  // A pattern that hangs would hang this page, so a regex runs here only after the agent has got through with it.
  const safePattern = found || !query.regex ? pattern : undefined;
  useHighlights(frame, safePattern, position);

  useEffect(() => {
    if (request.query === undefined) return;
    const next = { text: request.query.slice(0, LONGEST_QUERY) };
    setQuery(next);
    if (request.itemId === undefined) return;
    landed.current = next;
    setPosition({ id: request.itemId, nth: 0 });
  }, [request]);

  useEffect(() => {
    if (!found || landed.current === query) return;
    landed.current = query;
    const inView = drawnRows(frame.current).map(({ dataset }) => dataset.row ?? "");
    setPosition((from) => nearest(found.rows, from, inView));
  }, [found, query, frame]);

  const showMatch = useEffectEvent((row: HTMLElement, nth: number): void =>
    bringIntoView((safePattern && nthOrLast(rangesIn(row, safePattern), nth)) ?? row),
  );
  useEffect(() => {
    if (!position) return;
    let wanted = true;
    void session.reader.show(position.id).then((row) => {
      if (!row || !wanted) return;
      store.set(row.foldAtom, "found");
      onMark({ id: row.id, onShown: (element) => showMatch(element, position.nth) });
    });
    return () => {
      wanted = false;
      session.reader.stay();
      onMark(undefined);
    };
  }, [position, session, onMark]);

  return {
    query,
    setQuery(next) {
      setQuery(next);
      if (!next.text) setPosition(undefined);
    },
    count: found && { at: ordinalOf(found.rows, position) + 1, of: total(found.rows), complete: found.complete },
    mistake,
    problem,
    move: (by) => found && setPosition((from) => step(found.rows, from, by)),
  };
}

function compile(query: FindQuery): { pattern?: RegExp; mistake?: string } {
  try {
    return query.text ? { pattern: findPattern(query) } : {};
  } catch (error) {
    // The engine's message repeats the pattern before it gives the reason.
    return { mistake: (error as Error).message.split(": ").at(-1) };
  }
}
