import { type ChangeObject, diffArrays } from "diff";
import { landmarks, type Match } from "./landmarks.ts";

/** Comparing takes quadratic time at worst, and every session waits meanwhile. */
const TIMEOUT_MS = 250;
/** Up to this many, the fewest edits are found quickly. */
const FEW_EDITS = 1000;
const CONTEXT = 3;

/** The old lines from `oldStart` up to `oldEnd` give way to the new ones from `newStart` up to `newEnd`. */
export interface Edit {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

export interface LineHunk {
  /** Counted from zero. */
  oldStart: number;
  newStart: number;
  /** Each begins with a space, a plus or a minus. */
  lines: string[];
}

/** Each line keeps its ending. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** The fewest edits, or nearly so if they are many. A part that takes too long to compare counts as one edit. */
export function editsBetween(old: string[], now: string[]): Edit[] {
  let [start, oldEnd, newEnd] = [0, old.length, now.length];
  while (start < oldEnd && start < newEnd && old[start] === now[start]) start++;
  while (start < oldEnd && start < newEnd && old[oldEnd - 1] === now[newEnd - 1])
    [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1];

  const edits: Edit[] = [];
  let [oldStart, newStart] = [start, start];
  const match = (oldAt: number, newAt: number): void => {
    if (oldAt > oldStart || newAt > newStart) edits.push({ oldStart, oldEnd: oldAt, newStart, newEnd: newAt });
    [oldStart, newStart] = [oldAt + 1, newAt + 1];
  };
  for (const [oldAt, newAt] of matches(old.slice(start, oldEnd), now.slice(start, newEnd)))
    match(start + oldAt, start + newAt);
  match(oldEnd, newEnd);
  return edits;
}

/** Lines that only one side has are set aside first. They are most of a large change, and would use up the time. */
function* matches(old: string[], now: string[]): Generator<Match> {
  const placesIn = (lines: string[], other: string[]): number[] => {
    const known = new Set(other);
    return [...lines.keys()].filter((at) => known.has(lines[at] as string));
  };
  const newPlaces = placesIn(now, old);
  const shared = newPlaces.map((at) => now[at] as string);
  const oldPlaces = placesIn(old, shared);
  for (const [oldAt, newAt] of sharedMatches(
    oldPlaces.map((at) => old[at] as string),
    shared,
  ))
    yield [oldPlaces[oldAt] as number, newPlaces[newAt] as number];
}

/** Where the edits are many, each stretch between two landmarks is compared by itself. */
function* sharedMatches(old: string[], now: string[]): Generator<Match> {
  const deadline = Date.now() + TIMEOUT_MS;
  const few = diffArrays(old, now, { maxEditLength: FEW_EDITS, timeout: TIMEOUT_MS });
  if (few) return yield* unchanged(few, 0, 0);
  let [oldStart, newStart] = [0, 0];
  for (const [oldEnd, newEnd] of [...landmarks(old, now), [old.length, now.length] satisfies Match]) {
    const timeout = deadline - Date.now();
    const parts = diffArrays(old.slice(oldStart, oldEnd), now.slice(newStart, newEnd), { timeout });
    yield* unchanged(parts ?? [], oldStart, newStart);
    if (oldEnd < old.length) yield [oldEnd, newEnd];
    [oldStart, newStart] = [oldEnd + 1, newEnd + 1];
  }
}

function* unchanged(parts: ChangeObject<string[]>[], oldAt: number, newAt: number): Generator<Match> {
  for (const { count, added, removed } of parts) {
    if (added) newAt += count;
    else if (removed) oldAt += count;
    else for (let left = count; left > 0; left--) yield [oldAt++, newAt++];
  }
}

/** The edits with the lines around them, joined where those would touch. */
export function hunksBetween(old: string[], now: string[]): LineHunk[] {
  const hunks: LineHunk[] = [];
  const add = (sign: string, side: string[], from: number, to: number): void => {
    for (const line of side.slice(from, to)) hunks.at(-1)?.lines.push(sign + line);
  };
  const edits = editsBetween(old, now);
  let bridged = false;
  for (const [index, { oldStart, oldEnd, newStart, newEnd }] of edits.entries()) {
    if (!bridged) {
      const lead = Math.min(CONTEXT, oldStart);
      hunks.push({ oldStart: oldStart - lead, newStart: newStart - lead, lines: [] });
      add(" ", old, oldStart - lead, oldStart);
    }
    add("-", old, oldStart, oldEnd);
    add("+", now, newStart, newEnd);
    const next = edits[index + 1]?.oldStart ?? Number.POSITIVE_INFINITY;
    bridged = next - oldEnd <= 2 * CONTEXT;
    add(" ", old, oldEnd, bridged ? next : oldEnd + CONTEXT);
  }
  return hunks;
}

export function countLines(hunks: Pick<LineHunk, "lines">[]): { added: number; removed: number } {
  const count = (sign: string): number =>
    hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line[0] === sign).length, 0);
  return { added: count("+"), removed: count("-") };
}
