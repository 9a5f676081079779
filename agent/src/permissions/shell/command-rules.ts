import { fitsStars } from "../wildcards.ts";
import { isHarmless } from "./syntax.ts";
import type { Part, Word } from "./types.ts";
import { isKnown, literal, programOf, typed } from "./word.ts";

/** The pattern of a Bash rule, with its spacing evened out. */
export interface CommandPattern {
  /** Its leading `NAME=value` words. */
  assignments: string[];
  /** The command fits if it fits any of these. */
  commands: string[];
  /** Its redirects to files, each like `> out.txt`. */
  outputs: string[];
}

const TOKEN = /[\d&]?>[>|&]?|(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\s>])+/gs;

export function commandPattern(pattern: string): CommandPattern {
  const tokens = (pattern.replace(/:\*$/, " *").match(TOKEN) ?? []).toReversed();
  const words: string[] = [];
  const outputs: string[] = [];
  for (let token = tokens.pop(); token !== undefined; token = tokens.pop()) {
    if (!/^[\d&]?>/.test(token)) {
      words.push(token);
      continue;
    }
    const target = tokens.pop();
    if (!token.endsWith("&") && target !== "/dev/null") outputs.push(`${token.endsWith(">>") ? ">>" : ">"} ${target}`);
  }
  const program = words.findIndex((word) => !/^\w+\+?=/.test(word));
  const leading = words.splice(0, program < 0 ? words.length : program);
  const assignments = leading.filter((word) => !isHarmless(literal(word)));
  // `NAME=*` alone is about any command that is run with it.
  const command = words.length === 0 && leading.at(-1)?.endsWith("*") && assignments.length > 0 ? "*" : words.join(" ");
  const commands = [command, command.replace(/ \*$/, "")];
  // `npm run test:*` is also how people write "test:unit and its like".
  return {
    assignments,
    commands: pattern.endsWith(":*") ? [...commands, command.replace(/ \*$/, ":*")] : commands,
    outputs,
  };
}

export const outputsOf = (part: Part): string[] =>
  part.outputs.map(({ operator, target }) => `${operator} ${target.source}`);

const fitsAny = (patterns: string[], text: string): boolean => patterns.some((pattern) => fitsStars(pattern, text));

const fitInTurn = (patterns: string[], texts: string[]): boolean =>
  patterns.length === texts.length && texts.every((text, index) => fitsStars(patterns[index] ?? "", text));

const assignmentsOf = (part: Part): string[] => part.assignments.map((word) => word.source);

/** Skills quote the path of their own script, and their rules do not. These characters mean the same either way. */
const withBareProgram = (words: Word[]): Word[] =>
  words.map((word, index) =>
    index === 0 && word.kind === "literal" && /^\/[\w./@+-]+$/.test(word.text) ? literal(word.text) : word,
  );

/** Compares with what was typed. Only a lone star stands for a redirect or an assignment. */
export function allows({ assignments, commands, outputs }: CommandPattern, part: Part): boolean {
  if (commands[0] === "*" && assignments.length + outputs.length === 0) return true;
  return (
    fitInTurn(assignments, assignmentsOf(part)) &&
    [part.words, withBareProgram(part.words)].some((words) => fitsAny(commands, typed(words))) &&
    fitInTurn(outputs, outputsOf(part))
  );
}

const unquoted = (pattern: string): string => pattern.replace(/['"]/g, "");

/** Compares with what was typed and with what will run, whatever the quoting and the program's path. */
export function denies({ assignments, commands, outputs }: CommandPattern, part: Part): boolean {
  const args = part.words.slice(1);
  const spellings = [
    typed(part.words),
    part.words.map((word) => word.text).join(" "),
    [programOf(part.words), ...args.map((word) => word.text)].join(" "),
    `${programOf(part.words)} ${typed(args)}`,
  ];
  const patterns = [...commands, ...commands.map(unquoted)];
  const allOccur = (wanted: string[], texts: string[]): boolean =>
    wanted.every((pattern) => texts.some((text) => fitsStars(pattern, text)));
  return (
    spellings.some((text) => fitsAny(patterns, text)) &&
    allOccur(assignments, assignmentsOf(part)) &&
    allOccur(outputs, outputsOf(part))
  );
}

/** Whether the words that are not known yet could make the part fit. */
export function mayDeny({ assignments, commands, outputs }: CommandPattern, part: Part): boolean {
  const firstUnknown = part.words.findIndex((word) => !isKnown(word));
  if (firstUnknown < 0 || assignments.length > part.assignments.length || outputs.length > part.outputs.length)
    return false;
  const known = `${[programOf(part.words), ...part.words.slice(1, firstUnknown).map((word) => word.text)].join(" ")} `;
  return commands.map(unquoted).some((pattern) => {
    const [fixed = ""] = pattern.split("*", 1);
    return fixed.startsWith(known) || (fixed !== pattern && known.startsWith(fixed));
  });
}
