import { setTimeout as sleep } from "node:timers/promises";
import type { HistorySession, Payload } from "@wavedeck/protocol";
import type { Catalog } from "./catalog.ts";
import { keyOf } from "./discover.ts";

type Change = Payload<"history/changed">;

const SESSIONS_AT_ONCE = 500;
const SHORTEST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 10_000;
/** Keeps a large history from taking more than a few percent of a core. */
const PAUSE_PER_SCAN = 30;

/**
 * Sends the list, and then its changes until the signal ends it. It looks again rather than watch: a watch for each of
 * thousands of folders exhausts the system's supply, and misses network disks and programs installed later.
 */
export async function follow(catalog: Catalog, send: (change: Change) => void, signal: AbortSignal): Promise<void> {
  const sent = new Map<string, string>();
  let sentReports: string | undefined;
  const news = (sessions: HistorySession[]): HistorySession[] =>
    sessions.filter((session) => {
      const [before, now] = [sent.get(keyOf(session)), JSON.stringify(session)];
      sent.set(keyOf(session), now);
      return before !== now;
    });
  const onProgress = (sessions: HistorySession[], done: number, total: number): void => {
    if (!sentReports) send({ sessions: news(sessions), removed: [], progress: { done, total } });
  };

  for (;;) {
    const started = performance.now();
    const { entries, reports } = await catalog.scan({ signal, onProgress });
    catalog.followed = entries;
    const pause = sentReports ? Math.min(LONGEST_PAUSE_MS, (performance.now() - started) * PAUSE_PER_SCAN) : 0;
    const sessions = news(entries.map(({ session }) => session));
    const present = new Set(entries.map(({ session }) => keyOf(session)));
    const removed = [...sent].flatMap(([key, json]) => {
      if (present.has(key)) return [];
      sent.delete(key);
      const { source, id }: HistorySession = JSON.parse(json);
      return [{ source, id }];
    });
    while (sessions.length > SESSIONS_AT_ONCE) send({ sessions: sessions.splice(0, SESSIONS_AT_ONCE), removed: [] });
    if (sessions.length + removed.length > 0 || JSON.stringify(reports) !== sentReports)
      send({ sessions, removed, reports });
    if (!sentReports || removed.length > 0) catalog.save();
    sentReports = JSON.stringify(reports);
    await sleep(Math.max(SHORTEST_PAUSE_MS, pause), undefined, { signal });
  }
}
