import { basename } from "node:path";
import type { HistoryHit, Params, Result } from "@wavedeck/protocol";
import { describe, discover, type Found, keyOf, toSession } from "../discover.ts";
import { Pacer } from "../pace.ts";
import { MOST_BYTES } from "../storage/json-files.ts";
import { candidates } from "./candidates.ts";
import { Query } from "./query.ts";

/** A guard against a disk that has stopped answering. No history of a usual size comes near it. */
const TIME_LIMIT_MS = 60_000;

export type SearchParams = Omit<Params<"history/search">, "searchId">;

/** Finds what the user and the assistant said, newest conversation first, with no index. */
export async function search(
  { query: text, sources, sessionIds, limit = Infinity }: SearchParams,
  onHit: (hit: HistoryHit) => void,
  cancelled?: AbortSignal,
): Promise<Result<"history/search">> {
  const outcome = { more: false, incomplete: false };
  if (!text.trim()) return outcome;
  const query = new Query(text);
  const ids = sessionIds && new Set(sessionIds);
  // Our own files are named by their ids. The others' must be opened to tell.
  const mayBeWanted = ({ source, stored }: Found): boolean =>
    !ids || source !== "wavedeck" || ids.has(basename(stored.path, ".jsonl"));

  const ended = new AbortController();
  const late = AbortSignal.timeout(TIME_LIMIT_MS);
  const signal = AbortSignal.any([ended.signal, late, ...(cancelled ? [cancelled] : [])]);
  const pace = new Pacer(signal);
  const seen = new Set<string>();
  try {
    for await (const each of candidates(discover(sources).found.filter(mayBeWanted), query, signal)) {
      if (pace.isDue()) await pace.pause();
      const hit = examine(each, query, outcome);
      if (!hit || seen.has(keyOf(hit)) || (ids && !ids.has(hit.id))) continue;
      outcome.more = seen.size === limit;
      if (outcome.more) break;
      seen.add(keyOf(hit));
      onHit(hit);
    }
  } catch (error) {
    if (!late.aborted) throw error;
    outcome.incomplete = true;
  } finally {
    ended.abort();
  }
  return outcome;
}

function examine(each: Found, query: Query, outcome: Result<"history/search">): HistoryHit | undefined {
  const { stored } = each;
  try {
    if (stored.words && !query.pattern.test(stored.words().join("\n"))) return undefined;
    outcome.incomplete ||= (stored.size ?? 0) > MOST_BYTES;
    const snippets = query.snippets(stored.read().items);
    const facts = snippets.length > 0 && describe(stored);
    return typeof facts === "object" ? { ...toSession(each, facts), snippets } : undefined;
  } catch {
    // The listing counts what cannot be read.
    return undefined;
  }
}
