import { existsSync } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import { toProblem } from "@wavedeck/protocol";
import type { Checkpoint, Turn } from "../../engine/engine.ts";
import { readContent, sameContent } from "../../git/content.ts";
import { type Difference, type Snapshot, Snapshots } from "../../git/snapshots.ts";
import type { Writes } from "../../permissions/shell/writes.ts";
import type { Access } from "../../permissions/types.ts";
import { entryAt, isWithin, realPath } from "../../system/real-paths.ts";
import { unlessAborted } from "../../system/waiting.ts";
import { LONGEST_TIMEOUT } from "../../tools/bash.ts";
import type { ToolResult } from "../../tools/tool.ts";
import type { Change } from "../../transcripts/changes.ts";
import { stampNow } from "../../transcripts/entries.ts";
import { store } from "./versions.ts";

/** During a longer command the user may well have saved the very file that it names. */
const BRIEF_MS = 5000;
/** File times come from a coarser clock than ours. */
const CLOCK_SLACK_MS = 20;
const MOST_FILES = 5000;
const MOST_NAMED = 200;

/** For each call that is running in this process, the files that other calls have set out to write meanwhile. */
const running = new Set<{ own: string[]; others: Set<string>; gathered: Promise<void> }>();

/** For each background job that is being followed, the files whose changes have been recorded since it began. */
const jobs = new Set<Set<string>>();

/** Sessions in one folder share its snapshots, so one warm-up serves them all. */
const warmedUp = new Set<string>();

/** Records what a session's calls do to files, whichever tool they use. */
export class Recorder {
  private snapshots?: { cwd: string; ready: Promise<Snapshots> };
  /** For good, or for one turn after a failure that may pass. */
  private gaveUp?: true | WeakRef<Turn>;

  /** The first snapshot of a folder reads every file. Done while the model thinks, it keeps no command waiting. */
  warmUp(cwd: string): void {
    if (warmedUp.has(cwd)) return;
    warmedUp.add(cwd);
    this.snapshotsOf(cwd)
      .then((snapshots) => (existsSync(`${snapshots.root}/.git`) ? snapshots.take() : undefined))
      .catch(() => {});
  }

  async track<T extends ToolResult>(turn: Turn, access: Access, run: () => Promise<T>): Promise<T> {
    const command = access.kind === "command" ? access.command : undefined;
    const writes = await writesOf(access, turn);
    if (!writes) return run();
    const start = command === undefined ? undefined : await unlessAborted(turn.signal, this.snapshot(turn));
    const named = new Map(writes.files.slice(0, MOST_NAMED).map((path) => [path, readContent(path)]));
    const { promise: gathered, resolve } = Promise.withResolvers<void>();
    const call = { own: writes.files, others: new Set([...running].flatMap(({ own }) => own)), gathered };
    for (const other of running) for (const path of call.own) other.others.add(path);
    running.add(call);
    const began = Date.now();
    let brief = true;
    let jobId: string | undefined;
    try {
      const result = await run().finally(() => {
        brief = Date.now() - began < BRIEF_MS;
      });
      jobId = result.detail?.jobId;
      return result;
    } finally {
      const direct = [...named].map(([path, before]) => ({ path, before, after: readContent(path) }));
      const isOwn = (path: string): boolean =>
        brief &&
        !call.others.has(path) &&
        (writes.files.includes(path) || writes.folders.some((folder) => isWithin(folder, path)));
      const changes = new Changes((path) => (command === undefined || isOwn(path) ? undefined : command.slice(0, 200)));
      // The call has run, and its result must reach the model even if it cannot be undone.
      const end = start && (await this.snapshot(turn));
      await this.gather(turn, changes, direct, start, end)
        .catch((error) => this.complain(turn, error))
        .finally(() => {
          running.delete(call);
          resolve();
        });
      if (command !== undefined) doubtArrivals(changes.files, began, command);
      await changes.record(turn);
      // The session may have been closed or deleted by the time that there is something to record.
      if (jobId && end) this.follow(turn, jobId, end).catch(() => {});
    }
  }

  /** A job that is stopped or runs on is a server or a watcher, and what changed in its time is mostly the user's. */
  private async follow(turn: Turn, jobId: string, start: Snapshot): Promise<void> {
    const job = turn.workbench.job(jobId);
    const recorded = new Set<string>();
    jobs.add(recorded);
    try {
      const { outcome } = await unlessAborted(AbortSignal.timeout(LONGEST_TIMEOUT), job.ended);
      const end = outcome === "interrupted" ? undefined : await this.snapshot(turn);
      // A call that is still running will record some of the same changes.
      await Promise.all([...running].map(({ gathered }) => gathered));
      const changes = new Changes(
        () => job.line.slice(0, 200),
        (path) => !recorded.has(path),
      );
      await this.gather(turn, changes, [], start, end).catch((error) => this.complain(turn, error));
      await changes.record(turn);
    } finally {
      jobs.delete(recorded);
    }
  }

  /** For an agent that runs its own tools, and tells of each only once it has begun. */
  async watch(turn: Turn, author: string): Promise<Checkpoint> {
    let start = await this.snapshot(turn);
    let named = new Map<string, ReturnType<typeof readContent>>();
    let began = Date.now();
    return async (calls, upcoming) => {
      const at = Date.now();
      const direct = [...named].map(([path, before]) => ({ path, before, after: readContent(path) }));
      const end = await this.snapshot(turn);
      const accesses = calls();
      const writes = (await Promise.all(accesses.map((access) => writesOf(access, turn)))).flatMap(
        (each) => each ?? [],
      );
      const brief = Date.now() - began < BRIEF_MS;
      const isOwn = (path: string): boolean =>
        writes.some(
          ({ files, folders }) => files.includes(path) || (brief && folders.some((folder) => isWithin(folder, path))),
        );
      const suspect = turn.settings.secrets.mask(
        accesses.findLast((access) => access.kind === "command")?.command ?? author,
      );
      const changes = new Changes((path) => (isOwn(path) ? undefined : suspect.slice(0, 200)));
      await this.gather(turn, changes, direct, start, end).catch((error) => this.complain(turn, error));
      // Snapshots leave out ignored files and those outside the folder.
      const watched = new Set([...upcoming.map((path) => realPath(path)), ...named.keys()]);
      const seen = new Map(direct.map(({ path, after }) => [path, after]));
      named = new Map(
        [...watched].slice(0, MOST_NAMED).map((path) => [path, seen.has(path) ? seen.get(path) : readContent(path)]),
      );
      doubtArrivals(changes.files, began, suspect);
      [start, began] = [end, at];
      await changes.record(turn);
    };
  }

  private async gather(
    turn: Turn,
    changes: Changes,
    direct: ({ path: string } & Partial<Difference>)[],
    start?: Snapshot,
    end?: Snapshot,
  ): Promise<void> {
    for (const { path, before, after } of direct) {
      if (before !== undefined && after !== undefined) await changes.add({ path, before, after });
      else if (after === null || (entryAt(path) && !entryAt(path)?.isDirectory())) changes.huge.push(path);
    }
    if (!start || !end) return;
    for (const path of end.leftOut)
      if (!start.leftOut.has(path) && !changes.huge.includes(path)) changes.huge.push(path);
    for await (const difference of (await this.snapshotsOf(turn.cwd)).differences(start, end)) {
      if (!direct.some(({ path }) => path === difference.path)) await changes.add(difference);
    }
  }

  private snapshotsOf(cwd: string): Promise<Snapshots> {
    if (this.snapshots?.cwd !== cwd) this.snapshots = { cwd, ready: Snapshots.around(cwd) };
    return this.snapshots.ready;
  }

  private async snapshot(turn: Turn): Promise<Snapshot | undefined> {
    if (this.gaveUp === true || this.gaveUp?.deref() === turn) return undefined;
    try {
      return await (await this.snapshotsOf(turn.cwd)).take();
    } catch (error) {
      const lasting = ["tooLarge", "notFound"].includes(toProblem(error).code);
      this.gaveUp = lasting || new WeakRef(turn);
      this.snapshots = undefined;
      await this.complain(turn, error);
      return undefined;
    }
  }

  private complain(turn: Turn, error: unknown): Promise<void> {
    const message = `Some changes cannot be undone, as they could not be recorded: ${toProblem(error).message}`;
    return turn.record({ type: "notice", ...stampNow(), problem: { code: "unrecorded", message } });
  }
}

/**
 * A file older than the command was moved here. Unless we saw it leave somewhere, as we do not in an ignored folder,
 * undoing would remove the only copy.
 */
function doubtArrivals(files: Change[], began: number, command: string): void {
  const departed = new Set(files.map(({ before }) => before?.id));
  for (const change of files) {
    const old = Number(entryAt(change.path)?.mtimeMs) < began - CLOCK_SLACK_MS;
    if (change.after && old && !departed.has(change.after.id)) change.uncertain = command.slice(0, 200);
  }
}

async function writesOf(access: Access, turn: Turn): Promise<Writes | undefined> {
  if (access.kind === "write") return { files: [realPath(access.path)], folders: [] };
  if (access.kind !== "command") return undefined;
  return (await import("../../permissions/shell/writes.ts")).writesOf(access.command, turn.policy());
}

class Changes {
  readonly files: Change[] = [];
  readonly huge: string[] = [];

  constructor(
    private readonly doubt: (path: string) => string | undefined,
    private readonly wanted: (path: string) => boolean = () => true,
  ) {}

  async add({ path, before, after }: Difference): Promise<void> {
    if (sameContent(before, after) || !this.wanted(path)) return;
    for (const recorded of jobs) recorded.add(path);
    if (this.files.length >= MOST_FILES) throw new Error(`one command changed more than ${MOST_FILES} files.`);
    this.files.push({ path, before: store(before), after: store(after), uncertain: this.doubt(path) });
    await breathe();
  }

  async record(turn: Turn): Promise<void> {
    const { files, huge } = this;
    if (files.length + huge.length > 0) await turn.record({ type: "changes", ...stampNow(), files, huge });
  }
}
