import { statSync } from "node:fs";
import type { Diff } from "@wavedeck/protocol";
import { applyPatch, reversePatch, type StructuredPatch } from "diff";
import { readText } from "../system/files.ts";

const LARGEST_FILE = 8 * 1024 * 1024;

interface Sides {
  before: string;
  after: string;
}

const side = (lines: string[], sign: string): string[] =>
  lines.filter(([first]) => first === " " || first === sign).map((line) => line.slice(1));

/** A change as two whole texts, for an IDE's viewer. If the file has moved on since, only the changed parts. */
export function diffSides(diff: Diff, applied: boolean): Sides {
  const { path, hunks, omitted } = diff;
  const patch: StructuredPatch = {
    oldFileName: path,
    newFileName: path,
    oldHeader: "",
    newHeader: "",
    hunks: hunks.map((hunk) => ({
      ...hunk,
      oldLines: side(hunk.lines, "-").length,
      newLines: side(hunk.lines, "+").length,
    })),
  };
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile() && stats.size <= LARGEST_FILE && !omitted) {
    const now = (readText(path) ?? "").replaceAll("\r\n", "\n");
    const other = applyPatch(now, applied ? reversePatch(patch) : patch);
    if (other !== false) return applied ? { before: other, after: now } : { before: now, after: other };
  }
  return changedParts(diff);
}

export function changedParts({ hunks }: Diff): Sides {
  const parts = (sign: string): string => hunks.map(({ lines }) => side(lines, sign).join("\n")).join("\n⋯\n");
  return { before: parts("-"), after: parts("+") };
}
