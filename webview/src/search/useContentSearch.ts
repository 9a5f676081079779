import { type Snippet, toProblem } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { useEffect, useState } from "react";
import { localHost } from "../rpc/hosts.ts";
import { store } from "../rpc/store.ts";
import { listingOf, listProgressAtom } from "../session-list/listing.ts";
import { admittedBy, type Filter, filterAtom } from "./filter.ts";

const PAUSE_MS = 300;
export const MOST_HITS = 50;

export interface ContentSearch {
  hits: { id: string; snippets: Snippet[] }[];
  /** Absent while the search runs. */
  outcome?: { failure?: string; more?: boolean; incomplete?: boolean };
}

const STARTED: ContentSearch = { hits: [] };

/** Searches once typing pauses. What sessions do afterwards leaves the hits as they are. */
export function useContentSearch(query: string): ContentSearch & { retry(): void } {
  const filter = useAtomValue(filterAtom);
  const { complete, problem } = useAtomValue(listProgressAtom);
  const listed = complete || problem !== undefined;
  const [attempt, setAttempt] = useState(0);
  const key = JSON.stringify([query, filter, attempt]);
  const [latest, setLatest] = useState({ key, search: STARTED });

  useEffect(() => {
    if (!listed) return;
    const stale = new AbortController();
    const timer = setTimeout(
      () => searchContent(query, filter, stale.signal, (search) => setLatest({ key, search })),
      PAUSE_MS,
    );
    return () => {
      clearTimeout(timer);
      stale.abort();
    };
  }, [query, filter, key, listed]);

  return { ...(latest.key === key ? latest.search : STARTED), retry: () => setAttempt(attempt + 1) };
}

async function searchContent(
  query: string,
  filter: Filter,
  signal: AbortSignal,
  report: (search: ContentSearch) => void,
): Promise<void> {
  const searchId = crypto.randomUUID();
  const admits = admittedBy(filter);
  const sessions = store.get(listingOf(localHost).sessionsAtom);
  const sessionIds = sessions.filter(({ summary }) => admits(summary)).map(({ sessionId }) => sessionId);
  let hits: ContentSearch["hits"] = [];
  localHost.on(
    "history/hits",
    (found) => {
      if (found.searchId !== searchId) return;
      hits = [...hits, ...found.hits];
      report({ hits });
    },
    signal,
  );
  const outcome = await localHost
    .request("history/search", { searchId, query, sources: ["wavedeck"], sessionIds, limit: MOST_HITS }, signal)
    .catch((error: unknown) => ({ failure: toProblem(error).message }));
  if (!signal.aborted) report({ hits, outcome });
}
