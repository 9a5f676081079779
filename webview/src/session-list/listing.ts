import { type Problem, type SessionSummary, toProblem } from "@wavedeck/protocol";
import { atom } from "jotai";
import { type Host, perHost } from "../rpc/host.ts";
import { hosts } from "../rpc/hosts.ts";
import { store } from "../rpc/store.ts";

const PAGE_SIZE = 40;

interface Progress {
  /** Undefined before the first page, null after the last. */
  cursor?: string | null;
  problem?: Problem;
}

/** The pages of one host's sessions that have been loaded, kept current by its notifications. */
class Listing {
  readonly summariesAtom = atom<ReadonlyMap<string, SessionSummary>>(new Map());
  readonly progressAtom = atom<Progress>({});
  /** Changes that arrive while a page loads, and so may be newer than the page. */
  private changedMeanwhile?: SessionSummary[];

  constructor(private readonly host: Host) {
    host.on("session/changed", (summary) => {
      this.changedMeanwhile?.push(summary);
      store.set(this.summariesAtom, (known) => new Map(known).set(summary.id, summary));
    });
    host.whenConnected(() => void this.load(undefined));
  }

  loadMore(): void {
    const { cursor } = store.get(this.progressAtom);
    if (cursor !== null && !this.changedMeanwhile) void this.load(cursor);
  }

  /** The first page replaces everything, because any status from before a reconnection is stale. */
  private async load(cursor: string | undefined): Promise<void> {
    const changed: SessionSummary[] = [];
    this.changedMeanwhile = changed;
    try {
      const page = await this.host.request("session/list", { cursor, limit: PAGE_SIZE });
      const kept = cursor ? store.get(this.summariesAtom).values() : [];
      const summaries = [...kept, ...page.data, ...changed];
      store.set(this.summariesAtom, new Map(summaries.map((summary) => [summary.id, summary])));
      store.set(this.progressAtom, { cursor: page.nextCursor });
    } catch (error) {
      const problem = toProblem(error);
      if (problem.code !== "disconnected") store.set(this.progressAtom, { cursor, problem });
    } finally {
      this.changedMeanwhile = undefined;
    }
  }
}

const listingOf = perHost((host) => new Listing(host));

export interface ListedSession {
  host: Host;
  summary: SessionSummary;
}

/** Every host's sessions together, most recently active first. */
export const listedSessionsAtom = atom((get): ListedSession[] =>
  hosts
    .flatMap((host) => Array.from(get(listingOf(host).summariesAtom).values(), (summary) => ({ host, summary })))
    .sort((a, b) => b.summary.updatedAt - a.summary.updatedAt),
);

export const listProgressAtom = atom((get) => {
  const all = hosts.map((host) => get(listingOf(host).progressAtom));
  return {
    started: all.some(({ cursor }) => cursor !== undefined),
    hasMore: all.some(({ cursor }) => cursor),
    problem: all.find(({ problem }) => problem)?.problem,
  };
});

export function loadMoreSessions(): void {
  for (const host of hosts) listingOf(host).loadMore();
}
