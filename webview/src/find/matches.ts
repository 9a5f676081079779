import type { Result } from "@wavedeck/protocol";

export type Matches = Result<"session/find">["rows"];

/** One match: its row, and how many come before it there. */
export interface Position {
  id: string;
  nth: number;
}

export function total(matches: Matches): number {
  return matches.reduce((sum, { count }) => sum + count, 0);
}

/** Counted from zero; -1 if the row holds no match. */
export function ordinalOf(matches: Matches, position?: Position): number {
  const index = matches.findIndex(({ id }) => id === position?.id);
  const row = matches[index];
  return row && position ? total(matches.slice(0, index)) + Math.min(position.nth, row.count - 1) : -1;
}

/** Goes round at both ends. From no match at all, either way leads to the newest. */
export function step(matches: Matches, from: Position | undefined, by: 1 | -1): Position | undefined {
  const [ordinal, all] = [ordinalOf(matches, from), total(matches)];
  let nth = ordinal < 0 ? all - 1 : (ordinal + by + all) % all;
  for (const { id, count } of matches) {
    if (nth < count) return { id, nth };
    nth -= count;
  }
  return undefined;
}

/** Where a new query lands: it stays in the row, else in view, and else goes to the newest match. */
export function nearest(matches: Matches, from: Position | undefined, inView: string[]): Position | undefined {
  if (from && ordinalOf(matches, from) >= 0) return { ...from };
  const row = matches.find(({ id }) => inView.includes(id));
  return row ? { id: row.id, nth: 0 } : step(matches, undefined, -1);
}
