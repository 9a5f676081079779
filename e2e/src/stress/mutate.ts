import type { Dice } from "./trial.ts";

const TOKENS = ["null", "[]", "{}", '""', "-1", "1e999", "true", '"__proto__"', "\0", "\n", "\\", '"', "\ufeff", "/*"];
const VALUE = /"(?:[^"\\]|\\.)*"|-?\d+|true|false|null/g;

/** One of the ways in which disks, editors and other programs spoil a JSON text. */
export function mutateText(text: string, dice: Dice): string {
  const at = dice.below(text.length + 1);
  const end = at + dice.below(200);
  const values = [...text.matchAll(VALUE)];
  const value = values.length > 0 ? dice.pick(values) : undefined;
  const swapped = (token: string): string =>
    value ? text.slice(0, value.index) + token + text.slice(value.index + value[0].length) : token;
  return dice.pick([
    () => text.slice(0, at),
    () => text.slice(0, at) + text.slice(end),
    () => text.slice(0, end) + text.slice(at),
    () => text.slice(0, at) + dice.pick(TOKENS) + text.slice(at),
    () => swapped(dice.pick(TOKENS.slice(0, 8))),
    () => swapped(dice.pick(TOKENS.slice(0, 8))),
    () => swapped(`${"[".repeat(20_000)}${"]".repeat(20_000)}`),
  ])();
}
