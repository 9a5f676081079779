import { setImmediate as breathe } from "node:timers/promises";
import { type Item, type ItemPage, ProblemError, type Result } from "@wavedeck/protocol";
import { opensRows, readPage } from "./items.ts";
import { currentLinesBackward, entryWithId, type Located, typeOfLine } from "./read.ts";
import type { Transcript } from "./transcript.ts";

const WINDOW_BYTES = 128 * 1024;

/** Finds the entry behind a row, letting other sessions run meanwhile. */
export async function locate(path: string, limit: number, itemId: string): Promise<Located> {
  const [id = ""] = itemId.split(":");
  let lines = 0;
  for (const line of currentLinesBackward(path, limit)) {
    if (++lines % 2000 === 0) await breathe();
    const entry = entryWithId(line, id);
    if (entry) return { entry, start: line.start };
  }
  throw new ProblemError("notFound", "This message is not in the session.");
}

/**
 * Where a stretch that begins at `start` can end without parting a call from its result: a page further on, or with
 * `soonest` at once. Only reading from the end tells which lines have been rewound.
 */
export function boundaryAfter(path: string, limit: number, start: number, soonest = false): number {
  const least = soonest ? start : start + WINDOW_BYTES;
  let boundary = limit;
  for (const line of currentLinesBackward(path, limit)) {
    if (line.start <= least) break;
    if (opensRows(typeOfLine(line.text))) boundary = line.start;
  }
  return boundary;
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
  for (let end = limit; end > floor;) {
    const page: ItemPage = readPage(path, end, 500, newest && end === limit, floor);
    yield page.data;
    end = Number(page.nextCursor);
  }
}
