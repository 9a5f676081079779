import { fitsStars } from "../wildcards.ts";
import type { Part } from "./types.ts";
import { isKnown, programOf, typed } from "./word.ts";

/** The pattern of a Bash rule, with its spacing evened out. */
export interface CommandPattern {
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
  const command = words.join(" ");
  const commands = [command, command.replace(/ \*$/, "")];
  // `npm run test:*` is also how people write "test:unit and its like".
  return { commands: pattern.endsWith(":*") ? [...commands, command.replace(/ \*$/, ":*")] : commands, outputs };
}

export const outputsOf = (part: Part): string[] =>
  part.outputs.map(({ operator, target }) => `${operator} ${target.source}`);

export const commandOf = (part: Part): string => typed([...part.assignments, ...part.words]);

const fitsAny = (patterns: string[], text: string): boolean => patterns.some((pattern) => fitsStars(pattern, text));

/** Compares with what was typed. A star never stands for a redirect, and an assignment must be spelled out. */
export function allows({ commands, outputs }: CommandPattern, part: Part): boolean {
  if (commands[0] === "*" && outputs.length === 0) return true;
  const written = outputsOf(part);
  const assigned = (text: string): number => text.match(/^(\w+=\S*( |$))*/)?.[0].split("=").length ?? 0;
  const command = commandOf(part);
  return (
    commands.some((one) => fitsStars(one, command) && assigned(one) === assigned(command)) &&
    written.length === outputs.length &&
    written.every((output, index) => fitsStars(outputs[index] ?? "", output))
  );
}

const unquoted = (pattern: string): string => pattern.replace(/['"]/g, "");

/** Compares with what was typed and with what will run, whatever the quoting and the program's path. */
export function denies({ commands, outputs }: CommandPattern, part: Part): boolean {
  const args = part.words.slice(1);
  const spellings = [
    commandOf(part),
    part.words.map((word) => word.text).join(" "),
    [programOf(part.words), ...args.map((word) => word.text)].join(" "),
    `${programOf(part.words)} ${typed(args)}`,
  ];
  return (
    spellings.some((text) => fitsAny(commands, text) || fitsAny(commands.map(unquoted), text)) &&
    outputs.every((pattern) => outputsOf(part).some((output) => fitsStars(pattern, output)))
  );
}

/** Whether the words that are not known yet could make the part fit. */
export function mayDeny({ commands, outputs }: CommandPattern, part: Part): boolean {
  const firstUnknown = part.words.findIndex((word) => !isKnown(word));
  if (firstUnknown < 0 || outputs.length > part.outputs.length) return false;
  const known = `${[programOf(part.words), ...part.words.slice(1, firstUnknown).map((word) => word.text)].join(" ")} `;
  return commands.map(unquoted).some((pattern) => {
    const [fixed = ""] = pattern.split("*", 1);
    return fixed.startsWith(known) || (fixed !== pattern && known.startsWith(fixed));
  });
}
