import type { Diff } from "@wavedeck/protocol";
import type { Typed } from "../composer/prompt.ts";
import type { DiffLine } from "../diff/chunks.ts";

/** What a comment is about: a line of the file as it is now, and the removed line that stood there, if that is meant. */
export interface Spot {
  line: number;
  removed?: string;
}

export function spotOf({ hunks }: Pick<Diff, "hunks">, { kind, number, text }: DiffLine): Spot {
  const hunk = kind === "removed" && hunks.findLast(({ oldStart }) => oldStart <= number);
  if (!hunk) return { line: number };
  let [old, line] = [hunk.oldStart, hunk.newStart];
  for (const [sign] of hunk.lines) {
    if (sign !== "+" && old++ === number) break;
    if (sign !== "-") line++;
  }
  const lastLine = hunk.newStart + hunk.lines.filter(([sign]) => sign !== "-").length - 1;
  return { line: Math.max(1, Math.min(line, lastLine)), removed: text };
}

/** A file that no longer exists gets no chip, since there is nothing to attach. */
export function toComment(path: string, exists: boolean, { line, removed }: Spot, text: string): Typed {
  const chip = `${path}#L${line}`;
  const quote = removed?.trim() ? `(− \`${removed.trim()}\`) ` : "";
  return { text: `${exists ? `@${chip}` : path} ${quote}${text.trim()}`, files: exists ? [chip] : [], attachments: [] };
}
