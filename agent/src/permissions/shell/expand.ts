import type * as Bash from "unbash";
import { expandBraces } from "../wildcards.ts";
import { type Budget, COST } from "./budget.ts";
import { expandGlob, isGlob, quote, unquote } from "./globs.ts";
import type { Word } from "./types.ts";
import { list } from "./word.ts";

export interface Scope {
  folder: string;
  home: string;
  /** The loop variables whose values are known. */
  variables: ReadonlyMap<string, string>;
  budget: Budget;
}

/** What a process substitution expands to. */
export const PIPE = "/dev/fd/63";

/** Printing these gives away nothing, whereas any other variable may hold a key. */
const PUBLIC_VARIABLES = list(`? $ # PATH USER SHELL LANG TERM OSTYPE TMPDIR NODE_ENV JAVA_HOME VIRTUAL_ENV`);

/** A pattern as `quote` writes them, or how little is known of the value. */
type Piece = string | { kind: "text" | "unknown" };
const TEXT: Piece = { kind: "text" };
const UNKNOWN: Piece = { kind: "unknown" };

/** Does what the shell does to a word, as far as that can be known before the command runs. */
export function expandWord(word: Bash.Word, scope: Scope): Word[] {
  const source = word.text;
  scope.budget.spend(COST.word + source.length);
  const piece = word.parts ? joined(word.parts, scope, false) : unescaped(source);
  if (typeof piece !== "string") return [{ text: source, source, kind: piece.kind }];
  const tilde = /^(\w+=)?~(?=\/|$)/;
  const patterns = expandBraces(tilde.test(source) ? piece.replace("~", () => quote(scope.home)) : piece);
  // The shell drops an empty alternative, and other tildes stand for folders that we cannot know.
  if (!patterns || patterns.some((one) => one.startsWith("~") || (!one && patterns.length > 1))) {
    return [{ text: source, source, kind: "unknown" }];
  }
  const words = patterns.flatMap((pattern) => wordsOf(pattern, scope));
  return words.map((one, index) => ({ ...one, source: index === 0 ? source : "" }));
}

/** For here-documents, here-strings and assigned values, which are neither split nor globbed. */
export function expandText(node: Bash.Word | Bash.HereDocBody, scope: Scope): Word {
  const source = node.text;
  scope.budget.spend(source.length);
  const piece = node.parts ? joined(node.parts, scope, true) : quote(node.type === "Word" ? node.value : source);
  return typeof piece === "string"
    ? { text: unquote(piece), source, kind: "literal" }
    : { text: source, source, ...piece };
}

function wordsOf(pattern: string, { folder, budget }: Scope): Omit<Word, "source">[] {
  budget.spend(pattern.length);
  if (!isGlob(pattern)) return [{ text: unquote(pattern), kind: "literal" }];
  return expandGlob(pattern, folder, budget).map((text) => {
    // A file called `--output=x` would be taken for an option.
    const isDisguised = text.startsWith("-") && text !== unquote(pattern);
    budget.spend(COST.word);
    return { text, kind: isDisguised ? "unknown" : "match" };
  });
}

function unescaped(text: string): string {
  return text.replace(/\\(.)|%/gs, (match, escaped?: string) => (escaped === "\n" ? "" : quote(escaped ?? match)));
}

function joined(parts: readonly Bash.WordPart[], scope: Scope, quoted: boolean): Piece {
  const pieces = parts.map((part) => pieceOf(part, scope, quoted));
  if (pieces.every((piece) => typeof piece === "string")) return pieces.join("");
  const multiplies = pieces.some((piece) => typeof piece === "string" && /[*?[{]/.test(piece));
  return multiplies || pieces.includes(UNKNOWN) ? UNKNOWN : TEXT;
}

function pieceOf(part: Bash.WordPart, scope: Scope, quoted: boolean): Piece {
  switch (part.type) {
    case "Literal":
      return quoted ? quote(part.value) : unescaped(part.text);
    case "SingleQuoted":
      return quote(part.value);
    case "AnsiCQuoted":
      // Beyond ASCII an escape gives a byte, not a character, and unbash drops an escaped newline that bash keeps.
      return /^[\0-\x7f]*$/.test(part.value) && !part.text.includes("\\\n") ? quote(part.value) : TEXT;
    case "DoubleQuoted":
      return joined(part.parts, scope, true);
    case "Glob":
    case "BraceExpansion": {
      if (!part.parts) return unescaped(part.text);
      const inner = joined(part.parts, scope, quoted);
      return typeof inner === "string" ? part.text.slice(0, 1) + inner + part.text.slice(-1) : UNKNOWN;
    }
    case "SimpleExpansion":
      return variable(part.text.slice(1), scope, quoted);
    case "ParameterExpansion":
      return part.prefix || part.index || part.operation ? UNKNOWN : variable(part.parameter, scope, quoted);
    case "CommandExpansion":
      return quoted ? TEXT : UNKNOWN;
    case "ArithmeticExpansion":
      return TEXT;
    case "ProcessSubstitution":
      return PIPE;
    default:
      return UNKNOWN;
  }
}

function variable(name: string, scope: Scope, quoted: boolean): Piece {
  const value = name === "HOME" ? scope.home : name === "PWD" ? scope.folder : scope.variables.get(name);
  if (value === undefined) return PUBLIC_VARIABLES.includes(name) ? TEXT : UNKNOWN;
  scope.budget.spend(value.length);
  return quoted || /^[^\s*?[]+$/.test(value) ? quote(value) : UNKNOWN;
}
