import { setImmediate as breathe } from "node:timers/promises";
import { type Item, type ItemPage, ProblemError, type Result } from "@wavedeck/protocol";
import { Entry } from "./entries.ts";
import { opensRows, readPage } from "./items.ts";
import { linesBackward } from "./lines.ts";
import { entriesBackward, type Located, parseLine } from "./read.ts";
import type { Transcript } from "./transcript.ts";

const WINDOW_BYTES = 128 * 1024;

/** Finds the entry behind a row, letting other sessions run meanwhile. */
export async function locate(path: string, limit: number, itemId: string): Promise<Located> {
  const [id] = itemId.split(":");
  let lines = 0;
  for (const { start, text } of linesBackward(path, limit)) {
    if (++lines % 2000 === 0) await breathe();
    const entry = text?.includes(`"${id}"`) ? parseLine(Entry, text) : undefined;
    if (entry && entry.type !== "state" && entry.type !== "result" && entry.id === id) return { entry, start };
  }
  throw new ProblemError("notFound", "This message is not in the session.");
}

/** Where a stretch that begins at `start` can end without parting a call from its result. `least` ends it soonest. */
export function boundaryAfter(path: string, limit: number, start: number, least = false): number {
  for (let span = WINDOW_BYTES; ; span *= 2) {
    const end = Math.min(limit, start + span);
    const starts: number[] = end === limit ? [limit] : [];
    for (const located of entriesBackward(path, end)) {
      if (located.start <= start) break;
      if (opensRows(located.entry)) starts.push(located.start);
    }
    const boundary = least ? starts.at(-1) : starts[0];
    if (boundary !== undefined) return boundary;
  }
}

/** A page of the rows from `start` on, with the cursor for the next newer one. */
export function readNewer({ path, size: limit }: Transcript, start: number): Result<"session/newer"> {
  const end = boundaryAfter(path, limit, start);
  const data: Item[] = [];
  for (const page of pagesBackward(path, end, end === limit, start)) data.unshift(...page);
  return { data, newerCursor: end < limit ? String(end) : null };
}

export async function readAround(transcript: Transcript, itemId: string): Promise<Result<"session/around">> {
  const { start } = await locate(transcript.path, transcript.size, itemId);
  const older = transcript.page(20, String(start));
  const { data, newerCursor } = readNewer(transcript, start);
  return { data: [...older.data, ...data], nextCursor: older.nextCursor, newerCursor };
}

export function* pagesBackward(path: string, limit: number, newest: boolean, floor = 0): Generator<Item[]> {
  for (let end = limit; end > floor; ) {
    const page: ItemPage = readPage(path, end, 500, newest && end === limit, floor);
    yield page.data;
    end = Number(page.nextCursor);
  }
}
