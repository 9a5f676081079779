import { clipLine, numbered } from "../clip.ts";
import { LINE_BREAK } from "./page.ts";

export interface Span {
  start: number;
  end: number;
}

/** What a comparison overlooks: how lines end, and then also the blanks at either end of them. */
const LINE_ENDINGS = /\r(?=\n)/g;
const ENDINGS_AND_MARGINS = /\r(?=\n)|(?<=^|[\r\n])[ \t]+|(?<![ \t])[ \t]+(?=[\r\n])/g;

const CLOSEST_LINES = 40;
const CLOSEST_LINE_LENGTH = 500;

const without = (ignored: RegExp, text: string): string => text.replace(ignored, "").replaceAll("\r", "\n");

/** Turns rising offsets in `without(ignored, text)` into offsets in `text`, ahead of whatever was ignored there. */
function offsetMapper(ignored: RegExp, text: string): (offset: number) => number {
  const runs = text.matchAll(ignored);
  let run = runs.next().value;
  let skipped = 0;
  return (offset) => {
    for (; run && run.index - skipped < offset; run = runs.next().value) skipped += run[0].length;
    return offset + skipped;
  };
}

/** Occurrences may overlap, since that too makes a search ambiguous. */
function find(ignored: RegExp, text: string, search: string): Span[] {
  const [view, needle] = [without(ignored, text), without(ignored, search)];
  const [startAt, endAt] = [offsetMapper(ignored, text), offsetMapper(ignored, text)];
  const spans: Span[] = [];
  for (let at = view.indexOf(needle); at >= 0; at = view.indexOf(needle, at + 1)) {
    spans.push({ start: startAt(at), end: endAt(at + needle.length) });
  }
  return spans;
}

export const findExact = (text: string, search: string): Span[] => find(LINE_ENDINGS, text, search);

/** A span that begins a line includes the indentation there. */
export function findReindented(text: string, search: string): Span[] {
  if (!search.trim()) return [];
  const beginsLine = /^[ \t]/.test(search);
  const endsInIndentation = /[\r\n][ \t]+$/.test(search);
  const indentationAt = (offset: number): number => text.slice(offset).search(/[^ \t]|$/);
  return find(ENDINGS_AND_MARGINS, text, search)
    .filter(({ start }) => !beginsLine || start === 0 || LINE_BREAK.test(text.charAt(start - 1)))
    .map(({ start, end }) => ({ start, end: endsInIndentation ? end + indentationAt(end) : end }));
}

export const lineNumberAt = (text: string, offset: number): number => text.slice(0, offset).split(LINE_BREAK).length;

function trigrams(line: string): string[] {
  const text = ` ${line.slice(0, CLOSEST_LINE_LENGTH).trim().toLowerCase()} `;
  return Array.from({ length: text.length - 2 }, (_, at) => text.slice(at, at + 3));
}

/** The numbered lines that share the most with the search text, or undefined if none shares anything. */
export function closestLines(text: string, search: string): string | undefined {
  const lines = text.split(LINE_BREAK);
  const sought = search.trim().split(LINE_BREAK).slice(0, CLOSEST_LINES);
  const wanted = sought.flatMap(trigrams);
  const isWanted = new Set(wanted);
  const window: { shared: number; size: number }[] = [];
  let best = { score: 0, first: 0 };
  for (const [index, line] of lines.entries()) {
    const own = trigrams(line);
    window.push({ shared: own.filter((trigram) => isWanted.has(trigram)).length, size: own.length });
    if (window.length > sought.length) window.shift();
    const total = (key: "shared" | "size"): number => window.reduce((sum, entry) => sum + entry[key], 0);
    const score = Math.min(total("shared"), wanted.length) / (total("size") + wanted.length);
    if (score > best.score) best = { score, first: index + 1 - window.length };
  }
  if (best.score === 0) return undefined;
  return lines
    .slice(best.first, best.first + sought.length)
    .map((line, index) => numbered(best.first + index + 1, clipLine(line, CLOSEST_LINE_LENGTH)))
    .join("\n");
}
