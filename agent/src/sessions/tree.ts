import { existsSync, mkdirSync, watch } from "node:fs";
import type { Params, Result, SessionSummary } from "@wavedeck/protocol";
import { PRIVATE_FOLDER, writePrivate } from "../system/files.ts";
import { tryLock } from "../system/lock.ts";
import { deckPath } from "../system/paths.ts";
import {
  cursorOf,
  newestFirst,
  parseCursor,
  type StoredSession,
  sessionIdOf,
  statSession,
  storedSessions,
  summarize,
} from "../transcripts/listing.ts";
import { transcriptFolder } from "../transcripts/transcript.ts";

const LIST_ROWS = 100;
const SETTLE_MS = 150;

/** A process that dies writes nothing, so its turn is looked at again and again. */
const RECHECK_MS = 2000;

export interface TreeEvents {
  /** What this process knows better than the file does. */
  live(id: string): Pick<SessionSummary, "status" | "waitingFor" | "unread"> | undefined;
  changed(summary: SessionSummary): void;
  removed(id: string): void;
}

const joinedPath = (id: string): string => deckPath("joined", id);

/** The stored sessions as views list them. A program's session is left out until a view has opened it. */
export class Tree {
  /** Later pages go on from the first one's scan; what changes meanwhile arrives as events. */
  private scan: StoredSession[] = [];
  private readonly due = new Set<string>();
  private watching = false;

  constructor(private readonly events: TreeEvents) {}

  async list({ cursor, limit = LIST_ROWS, all }: Params<"session/list">): Promise<Result<"session/list">> {
    this.follow();
    const after = cursor === undefined ? undefined : parseCursor(cursor);
    if (!after || this.scan.length === 0) this.scan = storedSessions();
    const rest = after ? this.scan.filter((stored) => newestFirst(stored, after) > 0) : this.scan;
    const data: SessionSummary[] = [];
    for (const [index, stored] of rest.entries()) {
      const summary = await this.describe(stored, all);
      if (summary && summary.problem?.code !== "notFound") data.push(summary);
      if (data.length === limit && index + 1 < rest.length) return { data, nextCursor: cursorOf(stored) };
    }
    return { data, nextCursor: null };
  }

  /** The mark lies beside the transcript, which opening a session should not change. */
  join(id: string): void {
    try {
      if (!existsSync(joinedPath(id))) writePrivate(joinedPath(id), "");
    } catch {
      // On a full or read-only disk the session can still be read.
    }
    void this.announce(id);
  }

  async announce(id: string): Promise<void> {
    const stored = statSession(id);
    const summary = stored && (await this.describe(stored));
    if (summary) this.events.changed(summary);
    if (!stored) this.events.removed(id);
  }

  private async describe(stored: StoredSession, all = false): Promise<SessionSummary | undefined> {
    const { id } = stored;
    const { turnOpen, headless, ...summary } = summarize(stored);
    if (headless && !all && !existsSync(joinedPath(id))) return undefined;
    const elsewhere = turnOpen && this.events.live(id)?.status !== "waiting" && (await isLocked(id));
    const live = this.events.live(id);
    if (!elsewhere || (live && live.status !== "idle")) return { ...summary, ...live };
    this.announceLater(id, RECHECK_MS);
    return { ...summary, status: "running" };
  }

  /** One watch on the folder, where chokidar would keep one for each of thousands of files. */
  private follow(): void {
    if (this.watching) return;
    try {
      mkdirSync(transcriptFolder(), { recursive: true, mode: PRIVATE_FOLDER });
      const watcher = watch(transcriptFolder(), { persistent: false }, (_, name) => {
        const id = name && sessionIdOf(name);
        if (id) this.announceLater(id, SETTLE_MS);
      });
      watcher.on("error", () => {
        this.watching = false;
      });
      this.watching = true;
    } catch {
      // On a read-only home, or with no watch to spare, the list is still right whenever it is asked for.
    }
  }

  private announceLater(id: string, delay: number): void {
    const key = `${id} ${delay}`;
    if (this.due.has(key)) return;
    this.due.add(key);
    setTimeout(() => {
      this.due.delete(key);
      void this.announce(id);
    }, delay).unref();
  }
}

async function isLocked(id: string): Promise<boolean> {
  const release = await tryLock(id).catch(() => () => {});
  release?.();
  return !release;
}
