import type { Diff } from "@wavedeck/protocol";

export interface DiffLine {
  kind: "added" | "removed" | "context";
  /** In the old file for a removed line, otherwise in the new one. NaN in a hunk that has no place. */
  number: number;
  text: string;
}

/** The unit that is drawn and highlighted, so that a huge diff costs only what is in view. */
export interface Chunk {
  lines: DiffLine[];
  /** Unchanged lines lie between this chunk and the one before. */
  afterGap: boolean;
}

const CHUNK_LINES = 60;

/** Where the first change is in the new file. */
export function firstChangedLine({ hunks: [first] }: Pick<Diff, "hunks">): number | undefined {
  return first && Math.max(1, first.newStart + first.lines.findIndex((line) => !line.startsWith(" ")));
}

export function toChunks({ hunks }: Pick<Diff, "hunks">, mostLines = Number.POSITIVE_INFINITY): Chunk[] {
  const chunks: Chunk[] = [];
  let room = mostLines;
  for (const hunk of hunks) {
    let [oldNumber, newNumber] = hunk.oldStart + hunk.newStart > 0 ? [hunk.oldStart, hunk.newStart] : [NaN, NaN];
    const lines = hunk.lines.slice(0, room).map((line): DiffLine => {
      // The carriage return of a CRLF ending is no part of the line; one anywhere else is.
      const text = line.slice(1).replace(/\r$/, "");
      if (line.startsWith("-")) return { kind: "removed", number: oldNumber++, text };
      if (line.startsWith("+")) return { kind: "added", number: newNumber++, text };
      oldNumber++;
      return { kind: "context", number: newNumber++, text };
    });
    room -= lines.length;
    for (let start = 0; start < lines.length; start += CHUNK_LINES) {
      chunks.push({ lines: lines.slice(start, start + CHUNK_LINES), afterGap: start === 0 && chunks.length > 0 });
    }
  }
  return chunks;
}
