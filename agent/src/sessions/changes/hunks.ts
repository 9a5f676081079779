import type { Diff } from "@wavedeck/protocol";
import type { Content } from "../../git/content.ts";
import { hunksBetween, type LineHunk, splitLines } from "../../system/line-diff.ts";
import type { Reversal } from "./reversal.ts";
import { fingerprint } from "./versions.ts";

/** Lines hold their endings, and each character is one byte, so that undoing a hunk is exact in any encoding. */
export interface Hunk extends LineHunk {
  /** Depends on its own lines alone, so it lasts while other parts of the file change. */
  key: string;
}

const linesOf = (content: Content | null): string[] => splitLines(content?.bytes.toString("latin1") ?? "");

export function opaqueKind({ now, without, huge }: Reversal): "huge" | "link" | "binary" | undefined {
  if (huge) return "huge";
  if (now?.kind === "link" || without?.kind === "link") return "link";
  return [now, without].some((content) => content?.bytes.subarray(0, 8000).includes(0)) ? "binary" : undefined;
}

export function hunksOf(reversal: Reversal): Hunk[] {
  if (opaqueKind(reversal)) return [];
  return withKeys(reversal.path, hunksBetween(linesOf(reversal.without), linesOf(reversal.now)));
}

/** Hunks that are alike to the letter are told apart by their order. */
function withKeys(path: string, hunks: LineHunk[]): Hunk[] {
  const seen = new Map<string, number>();
  return hunks.map((hunk) => {
    const key = fingerprint(path, hunk.lines.join(""));
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return { ...hunk, key: `${key}.${seen.get(key)}` };
  });
}

/** The file with this one hunk taken back. */
export function withoutHunk(now: Content, { newStart, lines }: Hunk): Content {
  const all = linesOf(now);
  const side = (sign: string): string[] =>
    lines.filter((line) => line[0] === " " || line[0] === sign).map((line) => line.slice(1));
  const text = [...all.slice(0, newStart), ...side("-"), ...all.slice(newStart + side("+").length)].join("");
  return { ...now, bytes: Buffer.from(text, "latin1") };
}

export function shown({ oldStart, newStart, lines }: Hunk, mask: (text: string) => string): Diff["hunks"][number] {
  const readable = (text: string): string => mask(Buffer.from(text.replace(/\r?\n$/, ""), "latin1").toString());
  return {
    oldStart: oldStart + 1,
    newStart: newStart + 1,
    lines: lines.map((line) => line[0] + readable(line.slice(1))),
  };
}
