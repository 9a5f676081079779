import { editsBetween } from "../../system/line-diff.ts";
import { MASK, type Secrets } from "../../system/secrets.ts";
import { Reindenter } from "./indentation.ts";
import { closestLines, findExact, findReindented, lineNumberAt, type Span } from "./match.ts";
import { LINE_BREAK } from "./page.ts";

export interface Replacement {
  from: string;
  to: string;
  all: boolean;
}

export interface Replaced {
  text: string;
  count: number;
  reindented: boolean;
}

/** A line of the new text, and the old line that it repeats or, failing that, replaces or follows. */
interface NewLine {
  text: string;
  place: number;
  repeats: boolean;
}

const LINE_BREAKS = new RegExp(LINE_BREAK, "g");
const LISTED_MATCHES = 20;

function align(before: string[], after: string[]): NewLine[] {
  const edits = editsBetween(before, after).values();
  let edit = edits.next().value;
  /** How far a repeated line's old place lies after its new one. */
  let shift = 0;
  return after.map((text, at) => {
    for (; edit && edit.newEnd <= at; edit = edits.next().value) shift = edit.oldEnd - edit.newEnd;
    if (!edit || at < edit.newStart) return { text, place: at + shift, repeats: true };
    return { text, place: Math.max(0, Math.min(at + shift, edit.oldEnd - 1)), repeats: false };
  });
}

/** For rising offsets, how the line there ends. A last line with no ending follows the first. */
function endingFinder(text: string): (offset: number) => string | undefined {
  const endings = text.matchAll(LINE_BREAKS);
  let next = endings.next().value;
  const first = next?.[0];
  return (offset) => {
    while (next && next.index < offset) next = endings.next().value;
    return next?.[0] ?? first;
  };
}

/** Puts `to` in place of each span. Repeated lines keep their bytes, and new ones end as their neighbours do. */
function splice(text: string, spans: Span[], from: string, to: string, reindent: boolean): string {
  const [sought, wanted] = [from.split(LINE_BREAK), to.split(LINE_BREAK)];
  const lines = align(sought, wanted);
  const reindenter = reindent ? new Reindenter(text, sought, wanted) : undefined;
  const endingAt = endingFinder(text);
  const ownEnding = LINE_BREAK.exec(to)?.[0];
  const pieces = spans.map(({ start, end }, index) => {
    const old = text.slice(start, end);
    const [found, endings] = [old.split(LINE_BREAK), old.match(LINE_BREAKS) ?? []];
    const lastEnding = endingAt(end) ?? ownEnding;
    const rewritten = lines.map(({ text: line, place, repeats }, at) => {
      const isLast = at === lines.length - 1;
      if (isLast && !line) return "";
      const content = repeats ? found[place] : (reindenter?.apply(line, place, found, at === 0) ?? line);
      return isLast ? content : `${content}${endings[place] ?? lastEnding}`;
    });
    return text.slice(spans[index - 1]?.end ?? 0, start) + rewritten.join("");
  });
  return pieces.join("") + text.slice(spans.at(-1)?.end);
}

/** The new contents of a whole file, with the line endings of the old. */
export function replaceWhole(text: string, content: string): string {
  return LINE_BREAK.test(text) ? splice(text, [{ start: 0, end: text.length }], text, content, false) : content;
}

function notFound(text: string, search: string, secrets: Secrets): Error {
  const masked = secrets.mask(text);
  if (masked !== text && search.includes(MASK)) {
    return new Error(`old_string was not found: ${MASK} stands for a key in the file. Edit the text around it.`);
  }
  const closest = closestLines(masked, search);
  return new Error(
    `old_string was not found. ${closest ? `The closest text is:\n${closest}` : "Nothing resembles it."}`,
  );
}

function ambiguous(text: string, spans: Span[]): Error {
  const lines = new Set(spans.slice(0, LISTED_MATCHES).map(({ start }) => lineNumberAt(text, start)));
  const where = `line${lines.size > 1 ? "s" : ""} ${[...lines].join(", ")}${spans.length > LISTED_MATCHES ? ", …" : ""}`;
  return new Error(`old_string occurs ${spans.length} times, at ${where}. Add surrounding text, or set replace_all.`);
}

export function replace(text: string, { from, to, all }: Replacement, secrets: Secrets): Replaced {
  const exact = findExact(text, from);
  const reindented = exact.length === 0;
  const found = reindented ? findReindented(text, from) : exact;
  if (found.length === 0) throw notFound(text, from, secrets);
  if (found.length > 1 && !all) throw ambiguous(text, found);
  const spans: Span[] = [];
  for (const span of found) if (span.start >= (spans.at(-1)?.end ?? 0)) spans.push(span);
  return { text: splice(text, spans, from, to, reindented), count: spans.length, reindented };
}
