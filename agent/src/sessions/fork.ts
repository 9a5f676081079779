import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { limits } from "@wavedeck/protocol";
import { PRIVATE_FILE, storageError } from "../system/files.ts";
import { interruptions, readContext } from "../transcripts/context.ts";
import { type Entry, FORMAT_VERSION, type Header } from "../transcripts/entries.ts";
import { firstLine, linesBackward } from "../transcripts/lines.ts";
import { readState } from "../transcripts/read.ts";
import { noUsage } from "../transcripts/state.ts";
import { type Transcript, transcriptPath } from "../transcripts/transcript.ts";
import { boundaryAfter, locate } from "../transcripts/window.ts";
import { saveDraft } from "./view-store.ts";

const STILL_RUNNING = "This session was forked before the call had a result. It was not run again here.";

/**
 * Copies a session up to and including a row, and only reads the original. From one of the user's own messages
 * the copy ends before it, and the message becomes its draft, to be reworded. Returns the new session's id.
 */
export async function forkSession(source: Transcript, itemId?: string): Promise<string> {
  const { path, size, cwd, state } = source;
  const from = itemId === undefined ? undefined : await locate(path, size, itemId);
  const end = !from ? size : from.entry.type === "user" ? from.start : boundaryAfter(path, size, from.start, true);
  const id = randomUUID();
  const at = Date.now();
  const header: Header = { type: "session", version: FORMAT_VERSION, cwd, at };
  const title = `${state.title.slice(0, limits.title - 7)} (fork)`;
  const stateThen = readState(path, end);
  const closing: Entry[] = [
    ...interruptions(readContext(path, end), stateThen, STILL_RUNNING),
    {
      type: "state",
      at,
      state: {
        ...stateThen,
        cwd: undefined,
        worktree: state.worktree,
        setup: undefined,
        agentLink: undefined,
        begunCalls: undefined,
        redo: undefined,
        title,
        queue: [],
        usage: noUsage,
        turnOpen: false,
      },
    },
  ];
  // From after the header to the end of the last whole line.
  const [stub] = linesBackward(path, end);
  const [first, last] = [firstLine(path).end + 1, stub?.start ?? 0];
  await writeWhole(transcriptPath(id), async function* () {
    yield `${JSON.stringify(header)}\n`;
    if (first < last) yield* createReadStream(path, { start: first, end: last - 1 });
    yield closing.map((entry) => `${JSON.stringify(entry)}\n`).join("");
  });
  if (from?.entry.type === "user") saveDraft(id, from.entry.prompt);
  return id;
}

/** A crash leaves no half copy in the list. */
async function writeWhole(path: string, chunks: () => AsyncIterable<string | Buffer>): Promise<void> {
  const draft = `${path}.part`;
  try {
    const file = await open(draft, "wx", PRIVATE_FILE);
    try {
      for await (const chunk of chunks()) await file.appendFile(chunk);
      await file.datasync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw storageError("write", path, error);
  }
}
