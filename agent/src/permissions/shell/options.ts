import type { Word } from "./types.ts";
import { isKnown, list } from "./word.ts";

/** Each option by its full name, with the count of values that it must have. */
export type OptionTable = ReadonlyMap<string, 0 | 1>;

export interface Arguments {
  /** The options by full name, such as `-n` or `--lines`, with their values. */
  options: Map<string, Word[]>;
  operands: Word[];
  /** Every option is in the table, spelled in full, and no word is unknown. */
  understood: boolean;
}

/**
 * Reads a table written like `-abc -n= --long --lines=`, where a cluster lists one option per letter and `=` marks
 * those that need a value. `-#` admits a bare number, and `-U?` a value that can only be attached.
 */
export function optionTable(spec: string): OptionTable {
  return new Map(
    list(spec).flatMap((entry) => {
      const values = entry.endsWith("=") ? 1 : 0;
      const name = values ? entry.slice(0, -1) : entry;
      const names =
        name.startsWith("--") || name.endsWith("?") ? [name] : [...name.slice(1)].map((letter) => `-${letter}`);
      return names.map((one): [string, 0 | 1] => [one, values]);
    }),
  );
}

/** With `inOrder`, options end at the first operand, as they do for programs that run another. */
export function parseArguments(words: Word[], table: OptionTable, inOrder = false): Arguments {
  const result: Arguments = { options: new Map(), operands: [], understood: true };
  const pending = words.toReversed();
  const record = (name: string, word: Word, attached?: string): void => {
    const value = attached === undefined ? (table.get(name) ? pending.pop() : undefined) : { ...word, text: attached };
    const values = result.options.get(name) ?? [];
    if (value) values.push(value);
    result.options.set(name, values);
    // A glob in place of a value may be several words, and shift those that follow.
    if (value && (!isKnown(value) || (attached === undefined && value.kind === "match"))) result.understood = false;
    // Programs that parse in several passes can take such a value for an option after all.
    if (attached === undefined && /^-\D/.test(value?.text ?? "") && name !== "-e") result.understood = false;
    if (!table.has(name) && !table.has(`${name}?`)) result.understood = false;
  };

  for (let word = pending.pop(); word; word = pending.pop()) {
    const { text } = word;
    if (text === "--") break;
    if (!isKnown(word)) result.understood = false;
    if (!text.startsWith("-") || text === "-") {
      result.operands.push(word);
      if (inOrder) break;
    } else if (text.startsWith("--")) {
      const [name = text] = text.split("=", 1);
      // An abbreviation is never understood, but whether it takes the next word still matters to deny rules.
      const full = table.has(name) ? name : ([...table.keys()].find((known) => known.startsWith(name)) ?? name);
      if (full !== name) result.understood = false;
      record(full, word, name === text ? undefined : text.slice(name.length + 1));
    } else if (!(table.has("-#") && /^-\d+$/.test(text))) {
      for (let index = 1; index < text.length; index++) {
        const name = `-${text[index]}`;
        const takesRest = table.get(name) === 1 || table.has(`${name}?`);
        record(name, word, (takesRest && text.slice(index + 1)) || undefined);
        if (takesRest) break;
      }
    }
  }
  return { ...result, operands: [...result.operands, ...pending.reverse()] };
}

export const hasAny = ({ options }: Arguments, names: string): boolean => list(names).some((name) => options.has(name));

export const valuesOf = ({ options }: Arguments, names: string): Word[] =>
  list(names).flatMap((name) => options.get(name) ?? []);
