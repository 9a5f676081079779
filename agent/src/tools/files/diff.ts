import type { Diff } from "@wavedeck/protocol";
import { structuredPatch } from "diff";
import type { Secrets } from "../../system/secrets.ts";
import { clipLine } from "../clip.ts";
import { LINE_LENGTH } from "./page.ts";
import type { TextFile } from "./text-file.ts";

/** Comparing takes quadratic time at worst, and every session waits meanwhile. */
export const DIFF_TIMEOUT_MS = 250;

const SHOWN_LINES = 400;
const SHOWN_LENGTH = 40_000;

const withLf = (text: string): string => text.replace(/\r\n?/g, "\n");

function hunksOf(before: string, after: string): Diff["hunks"] {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, timeout: DIFF_TIMEOUT_MS });
  if (patch) return patch.hunks;
  const signed = (sign: string, text: string): string[] =>
    (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => sign + line.replace("\n", ""));
  return [{ oldStart: 1, newStart: 1, lines: [...signed("-", before), ...signed("+", after)] }];
}

export function diffOf(file: Pick<TextFile, "path" | "text" | "bytes">, after: string, secrets: Secrets): Diff {
  const hunks = hunksOf(withLf(file.text), withLf(after)).map(({ oldStart, newStart, lines }) => ({
    oldStart,
    newStart,
    // A backslash starts the remark that a last line has no line break.
    lines: lines.filter((line) => !line.startsWith("\\")).map((line) => secrets.mask(line)),
  }));
  const count = (sign: string): number => hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  return { path: file.path, created: !file.bytes, added: count("+"), removed: count("-"), hunks };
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
