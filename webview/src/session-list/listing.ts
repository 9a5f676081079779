import { limits, type Problem, type SessionSummary, toProblem } from "@wavedeck/protocol";
import { atom, useAtomValue } from "jotai";
import { useMemo } from "react";
import type { ChatAddress, SessionAddress } from "../navigation/panes.ts";
import { type Host, perHost } from "../rpc/host.ts";
import { localHost } from "../rpc/hosts.ts";
import { hostsAtom } from "../rpc/remotes.ts";
import { store } from "../rpc/store.ts";
import { baseName } from "../ui/paths.ts";
import { foldCase, normalFolder } from "./matching.ts";

/** Small, so that the tree appears before the rest of a long list is read. */
const FIRST_PAGE = 50;

/** Has all that grouping and filtering need worked out, since they run over every session on each key. */
export interface ListedSession extends SessionAddress {
  summary: SessionSummary;
  /** The same for all sessions of one folder on one host. */
  group: string;
  foldedTitle: string;
}

export function listed(host: Host, stored: SessionSummary): ListedSession {
  // A worktree session is stored before the message that gives it a title.
  const summary = stored.title || !stored.worktree ? stored : { ...stored, title: stored.worktree.branch };
  const group = groupKey(host, projectOf(summary));
  return { host, sessionId: summary.id, summary, group, foldedTitle: foldCase(summary.title) };
}

/** A worktree session belongs with its repository. */
export function projectOf({ cwd, worktree }: SessionSummary): string {
  return worktree?.repository ?? cwd;
}

export function projectName({ name }: Host, folder: string): string {
  return name === null ? baseName(folder) : `${baseName(folder)} · ${name}`;
}

export function groupKey(host: Host, folder: string): string {
  return `${host.id}:${normalFolder(folder)}`;
}

/** Every page of a host's sessions, most recently active first. */
export async function* sessionPages(host: Host, all?: boolean): AsyncGenerator<SessionSummary[]> {
  let cursor: string | undefined;
  do {
    const page = await host.request("session/list", { cursor, all, limit: cursor ? limits.page : FIRST_PAGE });
    yield page.data;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}

/** All of one host's sessions, kept current by its notifications. */
class Listing {
  /** Newest created first. */
  readonly sessionsAtom = atom<readonly ListedSession[]>([]);
  readonly progressAtom = atom<{ complete?: boolean; problem?: Problem }>({});
  private readonly byId = new Map<string, ListedSession>();
  /** Titles that are shown while the agent has yet to store them. */
  private readonly hopedTitles = new Map<string, string>();
  private added: string[] = [];
  /** What notifications told of since the current load began, which is newer than its pages. */
  private notified = new Set<string>();

  constructor(private readonly host: Host) {
    host.on("session/changed", (summary) => {
      this.notified.add(summary.id);
      this.put(summary);
      this.publish();
    });
    host.on("session/removed", ({ sessionId }) => {
      this.notified.add(sessionId);
      this.byId.delete(sessionId);
      this.publish();
    });
    host.whenConnected(() => void this.load());
  }

  get(id: string): ListedSession | undefined {
    return this.byId.get(id);
  }

  /** What is known stays in view meanwhile, so that a reconnection does not empty the tree. */
  async load(): Promise<void> {
    const notified = new Set<string>();
    const unseen = new Set(this.byId.keys());
    this.notified = notified;
    store.set(this.progressAtom, {});
    try {
      for await (const page of sessionPages(this.host)) {
        for (const summary of page) {
          unseen.delete(summary.id);
          if (!notified.has(summary.id)) this.put(summary);
        }
        this.publish();
      }
      for (const id of unseen) if (!notified.has(id)) this.byId.delete(id);
      this.publish();
      store.set(this.progressAtom, { complete: true });
    } catch (error) {
      const problem = toProblem(error);
      if (problem.code !== "disconnected") store.set(this.progressAtom, { problem });
    }
  }

  /** Shows the title at once, and the old one again if the agent refuses. */
  async rename(id: string, title: string): Promise<void> {
    const before = this.get(id)?.summary.title;
    this.hopedTitles.set(id, title);
    this.retitle(id, title);
    try {
      await this.host.request("session/rename", { sessionId: id, title }).finally(() => this.hopedTitles.delete(id));
    } catch (error) {
      this.retitle(id, before ?? "");
      throw error;
    }
  }

  private retitle(id: string, title: string): void {
    const known = this.get(id);
    if (known) this.put({ ...known.summary, title });
    this.publish();
  }

  private put(summary: SessionSummary): void {
    const title = this.hopedTitles.get(summary.id) ?? summary.title;
    if (!this.byId.has(summary.id)) this.added.push(summary.id);
    this.byId.set(summary.id, listed(this.host, { ...summary, title }));
  }

  /** Starts from the order so far, which leaves the sort next to nothing to do. */
  private publish(): void {
    const ids = [...store.get(this.sessionsAtom).map(({ sessionId }) => sessionId), ...this.added];
    this.added = [];
    const sessions = ids.map((id) => this.byId.get(id)).filter((session) => session !== undefined);
    store.set(this.sessionsAtom, sessions.sort(newestFirst));
  }
}

function newestFirst(a: ListedSession, b: ListedSession): number {
  return b.summary.createdAt - a.summary.createdAt;
}

export const listingOf = perHost((host) => new Listing(host));

/** Every host's sessions, a host at a time. */
export const listedSessionsAtom = atom((get) =>
  ([] as ListedSession[]).concat(...get(hostsAtom).map((host) => get(listingOf(host).sessionsAtom))),
);

/** Nothing waits for another machine, so `complete` speaks of this one alone. */
export const listProgressAtom = atom((get) => {
  const all = get(hostsAtom).map((host) => get(listingOf(host).progressAtom));
  return {
    complete: get(listingOf(localHost).progressAtom).complete === true,
    everyHostListed: all.every(({ complete }) => complete),
    problem: all.find(({ problem }) => problem)?.problem,
  };
});

export function reloadSessions(): void {
  for (const host of store.get(hostsAtom)) void listingOf(host).load();
}

export const waitingSessionsAtom = atom((get) =>
  get(listedSessionsAtom).filter(({ summary }) => summary.status === "waiting"),
);

/** What the list knows of a chat, which is there before the chat has loaded. */
export function useSummary({ host, sessionId }: ChatAddress): SessionSummary | undefined {
  const summaryAtom = useMemo(() => {
    const listing = listingOf(host);
    return atom((get) => {
      get(listing.sessionsAtom);
      return listing.get(sessionId ?? "")?.summary;
    });
  }, [host, sessionId]);
  return useAtomValue(summaryAtom);
}
