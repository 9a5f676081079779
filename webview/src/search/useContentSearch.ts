import { type Snippet, toProblem } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { useEffect, useState } from "react";
import type { Host } from "../rpc/host.ts";
import { hostsAtom } from "../rpc/remotes.ts";
import { store } from "../rpc/store.ts";
import { listingOf, listProgressAtom } from "../session-list/listing.ts";
import { admittedBy, type Filter, filterAtom } from "./filter.ts";

const PAUSE_MS = 300;
export const MOST_HITS = 50;

interface Outcome {
  /** Why this machine could not be searched. */
  failure?: string;
  /** The other machines that could not be. */
  unsearched: string[];
  more?: boolean;
  incomplete?: boolean;
}

export interface ContentSearch {
  hits: { host: Host; id: string; snippets: Snippet[] }[];
  /** Absent while the search runs. */
  outcome?: Outcome;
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

/** Each host's hits show as they come, so that a slow one holds up no other. */
async function searchContent(
  query: string,
  filter: Filter,
  signal: AbortSignal,
  report: (search: ContentSearch) => void,
): Promise<void> {
  const searchId = crypto.randomUUID();
  const admits = admittedBy(filter);
  let hits: ContentSearch["hits"] = [];
  const outcome: Outcome = { unsearched: [] };

  const searchHost = async (host: Host): Promise<void> => {
    const { sessionsAtom, progressAtom } = listingOf(host);
    const sessionIds = store.get(sessionsAtom).flatMap(({ summary }) => (admits(summary) ? summary.id : []));
    outcome.incomplete ||= host.name !== null && host.connected && !store.get(progressAtom).complete;
    host.on(
      "history/hits",
      (found) => {
        if (found.searchId !== searchId) return;
        const all = [...hits, ...found.hits.map(({ id, snippets }) => ({ host, id, snippets }))];
        outcome.more ||= all.length > MOST_HITS;
        hits = all.slice(0, MOST_HITS);
        report({ hits });
      },
      signal,
    );
    try {
      const params = { searchId, query, sources: ["wavedeck" as const], sessionIds, limit: MOST_HITS };
      const { more, incomplete } = await host.request("history/search", params, signal);
      outcome.more ||= more;
      outcome.incomplete ||= incomplete;
    } catch (error) {
      if (host.name) outcome.unsearched.push(host.name);
      else outcome.failure = toProblem(error).message;
    }
  };
  await Promise.all(store.get(hostsAtom).map(searchHost));
  if (!signal.aborted) report({ hits, outcome });
}
