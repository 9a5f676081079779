import { type HistoryHit, type HistorySource, limits, type Problem, toProblem } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { useEffect, useState } from "react";
import type { Host } from "../rpc/host.ts";

export const MOST_HITS = 200;
const TYPING_MS = 150;
/** One letter is in every message, but one ideograph is a word. */
const WORTH_ASKING = /..|\p{Ideographic}/su;

interface Outcome {
  hits: HistoryHit[];
  ended?: boolean;
  more?: boolean;
  incomplete?: boolean;
  problem?: Problem;
}

export interface ContentSearch extends Outcome {
  retry(): void;
}

const NOT_ASKED: Outcome = { hits: [], ended: true };
const NOT_BEGUN: Outcome = { hits: [] };
let lastId = 0;

/** Searches once typing pauses. A new query cancels the one before, whose late hits are dropped. */
export function useContentSearch(host: Host, text: string, source: HistorySource | "all"): ContentSearch {
  const connected = useAtomValue(host.statusAtom) === "connected";
  const query = text.trim().slice(0, limits.searchText);
  const [attempt, setAttempt] = useState(0);
  const key = WORTH_ASKING.test(query) ? JSON.stringify([query, source, attempt]) : null;
  const [state, setState] = useState<Outcome & { key?: string }>(NOT_BEGUN);

  useEffect(() => {
    if (!key || !connected) return;
    const stale = new AbortController();
    const searchId = `history-${++lastId}`;
    let hits: HistoryHit[] = [];
    const show = (outcome?: Partial<Outcome>): unknown => stale.signal.aborted || setState({ key, hits, ...outcome });
    host.on(
      "history/hits",
      (found) => {
        if (found.searchId !== searchId) return;
        hits = [...hits, ...found.hits];
        show();
      },
      stale.signal,
    );
    const params = { searchId, query, sources: source === "all" ? undefined : [source], limit: MOST_HITS };
    const timer = setTimeout(() => {
      host.request("history/search", params, stale.signal).then(
        (outcome) => show({ ...outcome, ended: true }),
        (error: unknown) => show({ problem: toProblem(error), ended: true }),
      );
    }, TYPING_MS);
    return () => {
      clearTimeout(timer);
      stale.abort();
    };
  }, [host, key, query, source, connected]);

  return {
    ...(key === null ? NOT_ASKED : state.key === key ? state : NOT_BEGUN),
    retry: () => setAttempt(attempt + 1),
  };
}
