import { closeSync, fstatSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { Decompress } from "fzstd";
import { attempt } from "../../system/attempt.ts";
import { type Fields, fields, isFields } from "../../system/json.ts";
import { parseJson, time } from "../json.ts";
import { Skip } from "../source.ts";
import { peek } from "./peek.ts";

const MiB = 1024 * 1024;
const CHUNK = 256 * 1024;
const NEWLINE = 0x0a;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const CLOSING_BRACE = 0x7d;
const LONGEST_LINE = 64 * MiB;

/** Of a larger file, only the start and this much of the end are read. */
export const MOST_BYTES = 256 * MiB;
/** How much of a line is enough to tell its kind. */
export const HEAD_BYTES = 400;

export interface Damage {
  partial: boolean;
}

export interface Reading {
  /** Sees the start of each line, and spares the parsing of most. */
  skip?(head: string): boolean;
  mostBytes?: number;
  /** Ends in the opening quote of a long string that nobody needs. In the first record, that string is read as empty. */
  ballast?: Buffer;
}

/** The objects of a JSON Lines file, plain or zstd, in bounded memory. */
export function* records(
  path: string,
  damage: Damage,
  { skip, mostBytes = MOST_BYTES, ballast }: Reading = {},
): Generator<Fields> {
  let pieces: Buffer[] = [];
  let length = 0;
  let first = true;
  const finish = (chunk: Buffer, start: number, end: number): Fields | undefined => {
    if (length > 0) {
      const line = length > LONGEST_LINE ? undefined : Buffer.concat([...pieces, chunk.subarray(start, end)]);
      [pieces, length] = [[], 0];
      damage.partial ||= !line;
      return line && finish(line, 0, line.length);
    }
    const looksWhole = chunk[end - 1] === CLOSING_BRACE;
    if (looksWhole && skip?.(chunk.toString("latin1", start, Math.min(end, start + HEAD_BYTES)))) return undefined;
    const line = chunk.subarray(start, end);
    const text = (first && ballast ? without(ballast, line) : line.toString()).trim();
    first = false;
    const record = text && parseJson(text);
    if (isFields(record)) return record;
    damage.partial ||= text !== "";
    return undefined;
  };

  for (const chunk of (path.endsWith(".zst") ? unpacked : plain)(path, damage, mostBytes)) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const record = finish(chunk, start, end);
      if (record) yield record;
      start = end + 1;
    }
    length += chunk.length - start;
    if (start < chunk.length && length <= LONGEST_LINE) pieces.push(Buffer.from(chunk.subarray(start)));
  }
  const last = length > 0 && finish(Buffer.alloc(0), 0, 0);
  if (last) yield last;
}

function without(ballast: Buffer, line: Buffer): string {
  const at = line.indexOf(ballast);
  if (at < 0) return line.toString();
  const start = at + ballast.length;
  for (let end = line.indexOf(QUOTE, start); end >= 0; end = line.indexOf(QUOTE, end + 1)) {
    let escapes = 0;
    while (line[end - escapes - 1] === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return line.toString("utf8", 0, start) + line.toString("utf8", end);
  }
  return line.toString();
}

/** Allocating a buffer per file costs more than reading the file. */
const spareBuffers: Buffer[] = [];

/** Each chunk is valid until the next is asked for. */
function* plain(path: string, damage: Damage, mostBytes: number): Generator<Buffer> {
  const fd = openSync(path, "r");
  const buffer = spareBuffers.pop() ?? Buffer.allocUnsafe(CHUNK);
  try {
    const { size } = fstatSync(fd);
    for (let position = 0; position < size;) {
      if (position >= MiB && position < size - mostBytes) {
        position = size - mostBytes;
        damage.partial = true;
        yield Buffer.of(NEWLINE);
      }
      const read = readSync(fd, buffer, 0, CHUNK, position);
      if (read === 0) return;
      position += read;
      yield buffer.subarray(0, read);
    }
  } finally {
    spareBuffers.push(buffer);
    closeSync(fd);
  }
}

/** Small steps, because a few bytes can unpack to very many. `node:zlib` cannot unpack in steps synchronously. */
const PACKED_STEP = 1024;

function* unpacked(path: string, damage: Damage, mostBytes: number): Generator<Buffer> {
  const ready: Buffer[] = [];
  let total = 0;
  const stream = new Decompress((data) => {
    total += data.length;
    ready.push(Buffer.from(data));
  });
  const push = (bytes: Uint8Array, last: boolean): boolean => {
    try {
      if (total <= mostBytes) stream.push(bytes, last);
      damage.partial ||= total > mostBytes;
      return total <= mostBytes;
    } catch {
      damage.partial = true;
      return false;
    }
  };
  for (const chunk of plain(path, damage, Infinity)) {
    for (let start = 0; start < chunk.length; start += PACKED_STEP) {
      const goesOn = push(Uint8Array.from(chunk.subarray(start, start + PACKED_STEP)), false);
      yield* ready.splice(0);
      if (!goesOn) return;
    }
  }
  push(new Uint8Array(), true);
  yield* ready;
}

/** A file that is one JSON object. */
export function readObject(path: string): Fields {
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MOST_BYTES) throw new Skip("unreadable");
  return fields(JSON.parse(readFileSync(path, "utf8").trim()));
}

/** For files beside a conversation, which it can do without. */
export function readOptionalObject(path: string): Fields {
  return attempt(() => readObject(path)) ?? {};
}

const TAIL_BYTES = 16 * 1024;
const TIMESTAMP = Buffer.from('"timestamp":');

/** The last time that a log mentions. Unlike the file's own, it survives a copy to another machine. */
export function lastTimestamp(path: string, size: number): number | undefined {
  const end = peek(path, Math.max(0, size - TAIL_BYTES), TAIL_BYTES);
  const at = end.lastIndexOf(TIMESTAMP);
  return at < 0 ? undefined : time(parseJson(/:\s*("[^"]+"|[\d.]+)/.exec(end.toString("latin1", at, at + 60))?.[1]));
}
