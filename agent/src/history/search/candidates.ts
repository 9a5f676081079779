import { tmpdir } from "node:os";
import { sep } from "node:path";
import { attempt } from "../../system/attempt.ts";
import { ripgrep } from "../../system/ripgrep.ts";
import type { Found } from "../discover.ts";
import { sources } from "../sources/index.ts";
import { HEAD_BYTES } from "../storage/json-files.ts";
import type { Query } from "./query.ts";

/** Small at first, for early hits. The most is what a command line holds. */
const FIRST_BATCH_BYTES = 16_000;
const MOST_BATCH_BYTES = process.platform === "win32" ? 24_000 : 400_000;
/** A file with this many matching lines is read, whatever they are. */
const MOST_LINES = 100;
/** Ripgrep takes a file with a NUL in it for binary, and only says that it matches. Read as text, it could be one huge line. */
const END_OF_PATH = /\0|: binary file matches/;

/** The conversations that may hold the text, in the order given. Ripgrep works on one batch while we read the last. */
export async function* candidates(found: Found[], query: Query, signal: AbortSignal): AsyncGenerator<Found> {
  let previous: Promise<Found[]> | undefined;
  for (const batch of batches(found)) {
    const next = sift(batch, query, signal);
    // The caller may stop before it gets here.
    next.catch(() => {});
    yield* (await previous) ?? [];
    previous = next;
  }
  yield* (await previous) ?? [];
}

interface Batch {
  /** Each with whether ripgrep can rule it out. */
  members: Map<Found, boolean>;
  /** By the path as ripgrep prints it. A file has several where one conversation inherits from another. */
  owners: Map<string, Found[]>;
}

function filesOf({ stored }: Found): string[] | undefined {
  return attempt(() => stored.files?.());
}

function* batches(found: Found[]): Generator<Batch> {
  const empty = (): Batch => ({ members: new Map(), owners: new Map() });
  let batch = empty();
  let bytes = 0;
  let limit = FIRST_BATCH_BYTES;
  for (const each of found) {
    const files = filesOf(each);
    batch.members.set(each, files !== undefined);
    for (const file of files ?? []) {
      const path = file.replaceAll(sep, "/");
      batch.owners.getOrInsert(path, []).push(each);
      bytes += Buffer.byteLength(path) + 3;
    }
    if (bytes < limit) continue;
    yield batch;
    [batch, bytes, limit] = [empty(), 0, Math.min(MOST_BATCH_BYTES, limit * 25)];
  }
  yield batch;
}

/** Only the start of each matching line is printed: enough to tell a message from the boilerplate around it. */
async function sift({ members, owners }: Batch, query: Query, signal: AbortSignal): Promise<Found[]> {
  const lines = new Map<Found, number>();
  const likely = new Set<Found>();
  const args = [
    ...["--ignore-case", "--with-filename", "--null", "--no-line-number", `--max-count=${MOST_LINES}`],
    ...[`--max-columns=${HEAD_BYTES}`, "--max-columns-preview", `--regexp=${query.rawPattern}`, "--", ...owners.keys()],
  ];
  for await (const printed of owners.size > 0 ? ripgrep(args, tmpdir(), "\n", signal) : []) {
    for (const line of printed) {
      const end = line.search(END_OF_PATH);
      for (const owner of owners.get(line.slice(0, end)) ?? []) {
        if (likely.has(owner)) continue;
        const count = (lines.get(owner) ?? 0) + 1;
        lines.set(owner, count);
        if (count >= MOST_LINES || !sources[owner.source].noise?.test(line.slice(end + 1))) likely.add(owner);
      }
    }
  }
  return [...members.keys()].filter((each) => !members.get(each) || likely.has(each));
}
