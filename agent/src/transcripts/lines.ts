import { closeSync, openSync, readSync } from "node:fs";

const CHUNK = 64 * 1024;
const NEWLINE = 0x0a;

/** A longer line is not one of ours, and is passed over without being held in memory. */
export const LONGEST_LINE = 128 * 1024 * 1024;

export interface Line {
  start: number;
  /** The offset of its newline, or of the end where there is none. */
  end: number;
  /** Undefined for a line past the limit. */
  text: string | undefined;
}

const decoder = new TextDecoder();

function readRange(fd: number, start: number, end: number): Buffer {
  const buffer = Buffer.allocUnsafe(end - start);
  return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, start));
}

/** The lines before `limit`, last first, beginning with the (often empty) text after the last newline. */
export function* linesBackward(path: string, limit: number): Generator<Line> {
  if (limit === 0) return;
  const fd = openSync(path, "r");
  try {
    let end = limit;
    for (let chunkEnd = limit; chunkEnd > 0; chunkEnd -= CHUNK) {
      const base = Math.max(0, chunkEnd - CHUNK);
      const chunk = readRange(fd, base, chunkEnd);
      for (let rest = chunk; ;) {
        const newline = rest.lastIndexOf(NEWLINE);
        if (newline < 0 && base > 0) break;
        const start = base + newline + 1;
        const bytes = (): Buffer => (end <= chunkEnd ? rest.subarray(newline + 1) : readRange(fd, start, end));
        yield { start, end, text: end - start > LONGEST_LINE ? undefined : decoder.decode(bytes()) };
        if (newline < 0) return;
        end = start - 1;
        rest = rest.subarray(0, newline);
      }
    }
  } finally {
    closeSync(fd);
  }
}

export function firstLine(path: string): Line {
  const fd = openSync(path, "r");
  try {
    const chunk = readRange(fd, 0, 16 * 1024);
    const newline = chunk.indexOf(NEWLINE);
    const end = newline < 0 ? chunk.length : newline;
    return { start: 0, end, text: decoder.decode(chunk.subarray(0, end)) };
  } finally {
    closeSync(fd);
  }
}
