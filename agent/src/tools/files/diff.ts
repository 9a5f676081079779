import type { Diff } from "@wavedeck/protocol";
import { countLines, hunksBetween, splitLines } from "../../system/line-diff.ts";
import type { Secrets } from "../../system/secrets.ts";
import { clipLine } from "../clip.ts";
import { LINE_LENGTH } from "./page.ts";
import type { TextFile } from "./text-file.ts";

const SHOWN_LINES = 400;
const SHOWN_LENGTH = 40_000;

const linesOf = (text: string): string[] => splitLines(text.replace(/\r\n?/g, "\n"));

export function diffOf(file: Pick<TextFile, "path" | "text" | "bytes">, after: string, secrets: Secrets): Diff {
  const hunks = hunksBetween(linesOf(file.text), linesOf(after)).map(({ oldStart, newStart, lines }) => ({
    oldStart: oldStart + 1,
    newStart: newStart + 1,
    lines: lines.map((line) => secrets.mask(line.endsWith("\n") ? line.slice(0, -1) : line)),
  }));
  return { path: file.path, created: !file.bytes, ...countLines(hunks), hunks };
}

/** The start of a diff, small enough for a transcript. */
export function clipDiff(diff: Diff): Diff {
  const hunks: Diff["hunks"] = [];
  let shown = 0;
  let length = 0;
  let omitted = 0;
  for (const hunk of diff.hunks) {
    const lines: string[] = [];
    for (const line of hunk.lines) {
      if (shown >= SHOWN_LINES || length >= SHOWN_LENGTH) break;
      lines.push(clipLine(line, LINE_LENGTH));
      shown++;
      length += Math.min(line.length, LINE_LENGTH);
    }
    omitted += hunk.lines.length - lines.length;
    if (lines.length > 0) hunks.push({ ...hunk, lines });
  }
  return omitted > 0 ? { ...diff, hunks, omitted } : { ...diff, hunks };
}
