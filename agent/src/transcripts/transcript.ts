import { appendFileSync, close, mkdirSync, openSync, rmSync, statSync, truncateSync } from "node:fs";
import { dirname } from "node:path";
import { type ItemPage, ProblemError } from "@wavedeck/protocol";
import { PRIVATE_FILE, PRIVATE_FOLDER, storageError } from "../system/files.ts";
import { type Release, tryLock } from "../system/lock.ts";
import { deckPath } from "../system/paths.ts";
import { serial } from "../system/serial.ts";
import { type Context, readContext } from "./context.ts";
import { Entry, FORMAT_VERSION, type Header, type SavedState } from "./entries.ts";
import { burstOver, flush } from "./flush.ts";
import { readPage } from "./items.ts";
import { linesBackward } from "./lines.ts";
import { parseLine, readHeader, readState } from "./read.ts";
import { initialState, nextState } from "./state.ts";

export const transcriptFolder = (): string => deckPath("sessions");
export const transcriptPath = (id: string): string => deckPath("sessions", `${id}.jsonl`);

/** One session's file. Anyone may read it; writing needs `lock`. */
export class Transcript {
  readonly path: string;
  /** Called in the same tick in which reads begin to include the entry, so that no view misses or doubles it. */
  onEntry: (entry: Entry) => void = () => {};
  updatedAt = 0;
  /** How far reads go. */
  size = 0;
  private file?: number;
  private release?: Release;
  private readonly inOrder = serial();

  private constructor(
    readonly id: string,
    readonly header: Header,
    public state: SavedState,
  ) {
    this.path = transcriptPath(id);
  }

  /** The file appears with the first entry. */
  static create(
    id: string,
    cwd: string,
    {
      headless,
      ...choices
    }: Pick<SavedState, "model" | "mode" | "agentMode" | "worktree" | "setup"> & Pick<Header, "headless">,
  ): Transcript {
    const header: Header = { type: "session", version: FORMAT_VERSION, cwd, at: Date.now(), headless };
    return new Transcript(id, header, { ...initialState, ...choices });
  }

  static open(id: string): Transcript {
    const transcript = new Transcript(id, readHeader(transcriptPath(id)), initialState);
    transcript.catchUp();
    return transcript;
  }

  get cwd(): string {
    return this.state.cwd ?? this.header.cwd;
  }

  get stored(): boolean {
    return this.size > 0;
  }

  get locked(): boolean {
    return this.release !== undefined;
  }

  /** Takes in what another process wrote, and says whether there was anything. */
  catchUp(): boolean {
    const { size = 0, mtimeMs = 0 } = statSync(this.path, { throwIfNoEntry: false }) ?? {};
    if (size === this.size) return false;
    if (size === 0) throw new ProblemError("notFound", "This session has been deleted.");
    this.state = readState(this.path, size);
    this.size = size;
    this.updatedAt = mtimeMs;
    return true;
  }

  page(count: number, cursor?: string): ItemPage {
    return readPage(this.path, cursor === undefined ? this.size : this.offsetOf(cursor), count, cursor === undefined);
  }

  offsetOf(cursor: string): number {
    if (/^\d+$/.test(cursor) && Number(cursor) <= this.size) return Number(cursor);
    throw new ProblemError("invalid", "The cursor does not belong to this session.");
  }

  context(): Context {
    return readContext(this.path, this.size);
  }

  /** Fails at once if another process writes here. Says whether one has written since we last looked. */
  async lock(): Promise<boolean> {
    this.release = await tryLock(this.id);
    if (!this.release) {
      throw new ProblemError(
        "locked",
        "Another Wavedeck process is running a turn in this session. Wait for it to end.",
      );
    }
    try {
      return this.catchUp();
    } catch (error) {
      await this.unlock();
      throw error instanceof ProblemError ? error : storageError("read", this.path, error);
    }
  }

  unlock(): Promise<void> {
    return this.inOrder(() => {
      this.close();
      this.release?.();
      this.release = undefined;
    });
  }

  /** Resolves when the entries are on the disk. After a failure none of them is. */
  append(...entries: Entry[]): Promise<void> {
    return this.inOrder(() => this.write(entries));
  }

  /**
   * Resolves as soon as the entry is in the file, where it outlives the process, so that work can begin while the disk
   * flushes it. Nothing may be acknowledged before `flushed`, and no later entry overtakes it.
   */
  appendEagerly(entry: Entry): Promise<{ flushed: Promise<void> }> {
    return new Promise((resolve, reject) => {
      const flushed: Promise<void> = this.inOrder(() => this.write([entry], () => resolve({ flushed })));
      flushed.catch(reject);
    });
  }

  /** `change` sees the state as it is when all earlier writes have landed. */
  saveState(change: (state: SavedState) => Partial<SavedState>): Promise<void> {
    return this.inOrder(() => this.write([this.stateEntry(change(this.state))]));
  }

  private stateEntry(change: Partial<SavedState>): Entry {
    return { type: "state", at: Date.now(), state: { ...this.state, ...change } };
  }

  private async write(entries: Entry[], onWritten?: () => void): Promise<void> {
    if (!this.locked) throw new Error("A transcript is written only under its lock.");
    try {
      this.file ??= this.openAtLineStart();
      // Where the lock cannot reach, as across containers, this keeps two writers from interleaving.
      if (statSync(this.path).size !== this.size) throw new Error("another program has changed the file");
    } catch (error) {
      throw storageError("write", this.path, error);
    }
    const lines = this.stored ? entries : [this.header, this.stateEntry({}), ...entries];
    const bytes = Buffer.from(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
    let flushed: Promise<void>;
    try {
      // Only the flush waits for the disk, so only it is worth a trip to another thread.
      appendFileSync(this.file, bytes);
      const [file, folder] = [this.file, this.stored ? undefined : transcriptFolder()];
      flushed = onWritten ? burstOver().then(() => flush(file, folder)) : flush(file, folder);
      if (!onWritten) await flushed;
    } catch (error) {
      this.takeBack();
      throw storageError("write", this.path, error);
    }
    this.size += bytes.length;
    this.updatedAt = Date.now();
    for (const entry of entries) {
      this.state = nextState(this.state, entry);
      this.onEntry(entry);
    }
    onWritten?.();
    await flushed.catch((error) => {
      throw storageError("write", this.path, error);
    });
  }

  /** A process that died in mid-line left a stub, which the next entry must not join. */
  private openAtLineStart(): number {
    mkdirSync(dirname(this.path), { recursive: true, mode: PRIVATE_FOLDER });
    const [tail] = linesBackward(this.path, this.size);
    if (tail && tail.start < tail.end) {
      const whole = tail.start === 0 || parseLine(Entry, tail.text) !== undefined;
      if (whole) appendFileSync(this.path, "\n");
      else truncateSync(this.path, tail.start);
      this.size = whole ? tail.end + 1 : tail.start;
    }
    return openSync(this.path, "a", PRIVATE_FILE);
  }

  private takeBack(): void {
    this.close();
    try {
      if (this.stored) truncateSync(this.path, this.size);
      else rmSync(this.path);
    } catch {
      // What is left is a stub, which the next writer drops.
    }
  }

  private close(): void {
    // Every write was flushed or taken back already, so a failing close loses nothing.
    if (this.file !== undefined) close(this.file, () => {});
    this.file = undefined;
  }
}
