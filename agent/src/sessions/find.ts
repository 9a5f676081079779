import { setImmediate as breathe } from "node:timers/promises";
import { createContext, Script } from "node:vm";
import { type FindQuery, findPattern, type Item, ProblemError, type Result } from "@wavedeck/protocol";
import type { Transcript } from "../transcripts/transcript.ts";
import { pagesBackward } from "../transcripts/window.ts";

const MOST_ROWS = 10_000;

/** A regular expression can run for ever, and would take every session with it. */
const PAGE_TIME_MS = 500;
const callSearch = new Script("search()");

/** The rows of the whole transcript that match, in reading order. */
export async function findRows(
  { path, size }: Transcript,
  query: FindQuery,
  signal: AbortSignal,
): Promise<Result<"session/find">> {
  const pattern = compile(query);
  const pages: Result<"session/find">["rows"][] = [];
  const context = createContext({});
  let found = 0;
  for (const page of pagesBackward(path, size, true)) {
    if (found >= MOST_ROWS) return { rows: pages.reverse().flat(), complete: false };
    context.search = () =>
      page.map((item) => ({ id: item.id, count: countIn(wordsOf(item), pattern) })).filter(({ count }) => count > 0);
    try {
      pages.push(callSearch.runInContext(context, { timeout: PAGE_TIME_MS }));
    } catch {
      throw new ProblemError("tooLarge", "This pattern takes too long to match. Make it simpler.");
    }
    found += pages.at(-1)?.length ?? 0;
    await breathe();
    signal.throwIfAborted();
  }
  return { rows: pages.reverse().flat(), complete: true };
}

function compile(query: FindQuery): RegExp {
  try {
    return findPattern(query);
  } catch (error) {
    throw new ProblemError("invalid", (error as Error).message);
  }
}

function countIn(text: string, pattern: RegExp): number {
  let count = 0;
  for (const [match] of text.matchAll(pattern)) if (match) count++;
  return count;
}

function wordsOf(item: Item): string {
  if (item.type === "user") return item.prompt.text;
  if (item.type === "shell") return `${item.command}\n${item.text}`;
  if (item.type !== "tool") return "text" in item ? item.text : "";
  const given = Object.values(item.input).filter((value) => typeof value === "string");
  const changed = item.detail?.diff?.hunks.flatMap(({ lines }) => lines.map((line) => line.slice(1)));
  return [...given, ...(changed ?? [item.text])].join("\n");
}
