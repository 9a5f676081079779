import { ProblemError } from "@wavedeck/protocol";
import type * as z from "zod/mini";
import { isMissing, storageError } from "../system/files.ts";
import { Entry, FORMAT_VERSION, Header, type SavedState } from "./entries.ts";
import { firstLine, type Line, linesBackward } from "./lines.ts";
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

/** Saves parsing lines that are of no interest. We always write the type first. */
export const typeOfLine = (text = ""): string | undefined => /^\{\s*"type":\s*"(\w+)"/.exec(text.slice(0, 40))?.[1];

/** The lines before `limit`, last first, without those that a rewind has taken out of the conversation. */
export function* currentLinesBackward(path: string, limit: number): Generator<Line> {
  for (let end: number | undefined = limit; end !== undefined;) {
    const lines = linesBackward(path, end);
    end = undefined;
    for (const line of lines) {
      const entry = typeOfLine(line.text) === "rewind" ? parseLine(Entry, line.text) : undefined;
      // A rewind whose target is damaged hides nothing.
      end = entry?.type === "rewind" ? lineOf(linesBackward(path, line.start), entry.before)?.start : undefined;
      if (end !== undefined) break;
      yield line;
    }
  }
}

function lineOf(lines: Iterable<Line>, id: string): Line | undefined {
  for (const line of lines) if (entryWithId(line, id)) return line;
  return undefined;
}

/** The entry on this line, if it has this id. A result only borrows the id of what it answers. */
export function entryWithId({ text }: Line, id: string): Entry | undefined {
  const entry = text?.includes(`"${id}"`) ? parseLine(Entry, text) : undefined;
  return entry && entry.type !== "state" && entry.type !== "result" && entry.id === id ? entry : undefined;
}

export interface Located {
  entry: Entry;
  start: number;
}

/** The entries before `limit`, newest first. A bad line turns into a notice, unless it is an unfinished last one. */
export function* entriesBackward(path: string, limit: number, withSteps = false): Generator<Located & { end: number }> {
  for (const { start, end, text } of currentLinesBackward(path, limit)) {
    if (start === 0 || text?.trim() === "" || (!withSteps && typeOfLine(text) === "step")) continue;
    const entry = parseLine(Entry, text);
    if (entry) yield { entry, start, end };
    else if (end < limit) yield { entry: damaged(path, start), start, end };
  }
}

function damaged(path: string, start: number): Entry {
  const message = `The line at byte ${start} of ${path} could not be read. The rest is shown.`;
  return { type: "notice", id: `damaged-${start}`, at: 0, problem: { code: "damaged", message } };
}

export function readState(path: string, limit: number): SavedState {
  const recent: Entry[] = [];
  for (const { entry } of entriesBackward(path, limit, true)) {
    recent.push(entry);
    if (entry.type === "state") break;
  }
  return recent.reduceRight(nextState, initialState);
}
