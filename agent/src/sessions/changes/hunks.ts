import type { Diff } from "@wavedeck/protocol";
import { diffArrays } from "diff";
import type { Content } from "../../git/content.ts";
import type { Reversal } from "./reversal.ts";
import { fingerprint } from "./versions.ts";

const CONTEXT = 3;
const DIFF_TIME_MS = 300;

/** Lines hold their endings, and each character is one byte, so that undoing a hunk is exact in any encoding. */
export interface Hunk {
  /** Depends on its own lines alone, so it lasts while other parts of the file change. */
  key: string;
  /** Counted from zero. */
  oldStart: number;
  newStart: number;
  lines: { sign: " " | "+" | "-"; text: string }[];
}

const linesOf = (content: Content | null): string[] =>
  content?.bytes.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];

export function opaqueKind({ now, without, huge }: Reversal): "huge" | "link" | "binary" | undefined {
  if (huge) return "huge";
  if (now?.kind === "link" || without?.kind === "link") return "link";
  return [now, without].some((content) => content?.bytes.subarray(0, 8000).includes(0)) ? "binary" : undefined;
}

export function hunksOf(reversal: Reversal): Hunk[] {
  if (opaqueKind(reversal)) return [];
  const [old, now] = [linesOf(reversal.without), linesOf(reversal.now)];
  const parts = diffArrays(old, now, { timeout: DIFF_TIME_MS }) ?? [
    { value: old, removed: true, added: false },
    { value: now, removed: false, added: true },
  ];
  const signed = (sign: Hunk["lines"][number]["sign"], lines: string[]): Hunk["lines"] =>
    lines.map((text) => ({ sign, text }));
  const hunks: Hunk[] = [];
  let [oldAt, newAt] = [0, 0];
  let open: Hunk | undefined;
  for (const [index, { value, added, removed }] of parts.entries()) {
    if (added || removed) {
      if (!open) {
        const lead = now.slice(Math.max(0, newAt - CONTEXT), newAt);
        open = { key: "", oldStart: oldAt - lead.length, newStart: newAt - lead.length, lines: signed(" ", lead) };
        hunks.push(open);
      }
      for (const line of signed(added ? "+" : "-", value)) open.lines.push(line);
    } else if (open) {
      const bridges = value.length <= 2 * CONTEXT && index < parts.length - 1;
      open.lines.push(...signed(" ", bridges ? value : value.slice(0, CONTEXT)));
      if (!bridges) open = undefined;
    }
    if (!added) oldAt += value.length;
    if (!removed) newAt += value.length;
  }
  return withKeys(reversal.path, hunks);
}

/** Hunks that are alike to the letter are told apart by their order. */
function withKeys(path: string, hunks: Hunk[]): Hunk[] {
  const seen = new Map<string, number>();
  return hunks.map((hunk) => {
    const key = fingerprint(path, hunk.lines.map(({ sign, text }) => sign + text).join(""));
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return { ...hunk, key: `${key}.${seen.get(key)}` };
  });
}

/** The file with this one hunk taken back. */
export function withoutHunk(now: Content, { newStart, lines }: Hunk): Content {
  const all = linesOf(now);
  const side = (sign: string): string[] =>
    lines.filter((line) => line.sign === " " || line.sign === sign).map(({ text }) => text);
  const text = [...all.slice(0, newStart), ...side("-"), ...all.slice(newStart + side("+").length)].join("");
  return { ...now, bytes: Buffer.from(text, "latin1") };
}

export function shown({ oldStart, newStart, lines }: Hunk, mask: (text: string) => string): Diff["hunks"][number] {
  const readable = (text: string): string => mask(Buffer.from(text.replace(/\r?\n$/, ""), "latin1").toString());
  return {
    oldStart: oldStart + 1,
    newStart: newStart + 1,
    lines: lines.map(({ sign, text }) => sign + readable(text)),
  };
}
