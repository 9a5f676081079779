import { ProblemError } from "@wavedeck/protocol";
import type * as z from "zod/mini";
import { isMissing, storageError } from "../system/files.ts";
import { Entry, FORMAT_VERSION, Header, type SavedState } from "./entries.ts";
import { firstLine, linesBackward } from "./lines.ts";
import { initialState, nextState } from "./state.ts";

export function parseLine<T>(schema: z.ZodMiniType<T>, text: string | undefined): T | undefined {
  try {
    return schema.parse(JSON.parse(text ?? ""));
  } catch {
    return undefined;
  }
}

export function readHeader(path: string): Header {
  let line: string | undefined;
  try {
    line = firstLine(path).text;
  } catch (error) {
    throw isMissing(error)
      ? new ProblemError("notFound", `There is no session at ${path}.`)
      : storageError("read", path, error);
  }
  const header = parseLine(Header, line);
  if (!header) throw new ProblemError("damaged", `${path} does not begin with a session header.`);
  if (header.version > FORMAT_VERSION) {
    throw new ProblemError(
      "newerFormat",
      `A newer Wavedeck wrote ${path} (format ${header.version}). Update to open it.`,
    );
  }
  return header;
}

export interface Located {
  entry: Entry;
  start: number;
}

/** The entries before `limit`, newest first. A bad line turns into a notice, unless it is an unfinished last one. */
export function* entriesBackward(path: string, limit: number): Generator<Located> {
  for (const { start, end, text } of linesBackward(path, limit)) {
    if (start === 0 || text?.trim() === "") continue;
    const entry = parseLine(Entry, text);
    if (entry) yield { entry, start };
    else if (end < limit) yield { entry: damaged(path, start), start };
  }
}

function damaged(path: string, start: number): Entry {
  const message = `The line at byte ${start} of ${path} could not be read. The rest is shown.`;
  return { type: "notice", id: `damaged-${start}`, at: 0, problem: { code: "damaged", message } };
}

export function readState(path: string, limit: number): SavedState {
  const recent: Entry[] = [];
  for (const { entry } of entriesBackward(path, limit)) {
    recent.push(entry);
    if (entry.type === "state") break;
  }
  return recent.reduceRight(nextState, initialState);
}
