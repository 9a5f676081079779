import { store } from "../rpc/store.ts";
import type { Row } from "../session/rows.ts";

const LINE_PX = 20;
const CHARACTERS_PER_LINE = 90;

/** Guessed once per row, because a guess that changed with the row would move the rows after it. */
const guesses = new WeakMap<Row, number>();

/** A close guess keeps the scrollbar steady, and spares drawing rows that turn out to be out of view. */
export function estimateHeight(row: Row): number {
  const height = guesses.get(row) ?? guess(row);
  guesses.set(row, height);
  return height;
}

function guess(row: Row): number {
  const item = store.get(row.itemAtom);
  if (item.type === "user") return 56;
  if (item.type === "tool" && item.detail?.diff) return 200;
  if (item.type !== "text") return 24;
  return 12 + LINE_PX * (item.text.split("\n").length + Math.floor(item.text.length / CHARACTERS_PER_LINE));
}
