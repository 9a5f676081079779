import { dirname } from "node:path";
import type { Skill } from "./definitions.ts";
import { type Piece, piecesOf } from "./pieces.ts";
import type { Origin } from "./places.ts";
import { asShellText, inSingleQuotes } from "./quoting.ts";

/** What a backslash escapes is matched so that it is passed over. */
const PLACEHOLDER = /\\[\\$]|\$(?:ARGUMENTS\[(?<index>\d+)\]|\{(?<variable>\w+)\}|(?<word>\d+|[A-Za-z_]\w*))/g;

interface Place {
  sessionId: string;
  cwd: string;
}

function variableOf(name: string, { path, plugin }: Origin, { sessionId, cwd }: Place): string | undefined {
  const values = {
    SKILL_DIR: dirname(path),
    PLUGIN_ROOT: plugin?.root,
    PLUGIN_DATA: plugin?.variables?.WAVE_PLUGIN_DATA,
    PROJECT_DIR: cwd,
    SESSION_ID: sessionId,
  };
  return Object.entries(values).find(([key]) => name === `CLAUDE_${key}` || name === `WAVE_${key}`)?.[1];
}

export const withVariables = (text: string, origin: Origin, session: Place): string =>
  text.replace(/\$\{(\w+)\}/g, (whole, name) => variableOf(name, origin, session) ?? whole);

/** Quotes group words. One that is never closed, as in "don't", is an ordinary character. */
export function wordsOf(typed: string): string[] {
  return [...typed.matchAll(/"([^"]*)"(?!\S)|'([^']*)'(?!\S)|\S+/g)].map(([whole, a, b]) => a ?? b ?? whole);
}

/**
 * Fills in the arguments. The body is divided first, so that no argument can become a command, and within a command
 * each is quoted, so that it stays text.
 */
export function fill(skill: Skill, typed: string, session: Place): Piece[] {
  const words = wordsOf(typed);
  let placed = false;

  function valueFor({ index, variable, word }: Record<string, string | undefined>): string | undefined {
    if (variable) return variableOf(variable, skill, session);
    if (word === "ARGUMENTS") {
      placed = true;
      return typed;
    }
    const byName = skill.argumentNames.indexOf(word ?? "");
    // Wave counts from $1, Claude Code from $0.
    const position = index ? Number(index) : byName >= 0 ? byName : Number(word) - (skill.dialect === "wave" ? 1 : 0);
    if (!(position >= 0)) return undefined;
    placed ||= position < words.length;
    return words[position] ?? (byName >= 0 || skill.dialect === "wave" ? "" : undefined);
  }

  const substitute = (text: string, write: (value: string, match: RegExpExecArray) => string): string => {
    let [filled, end] = ["", 0];
    for (const match of text.matchAll(PLACEHOLDER)) {
      const value = valueFor(match.groups ?? {});
      filled += text.slice(end, match.index) + (value === undefined ? match[0] : write(value, match));
      end = match.index + match[0].length;
    }
    return filled + text.slice(end);
  };
  const inCommand = (value: string, { 0: placeholder, input, index }: RegExpExecArray): string => {
    const start = input.slice(0, index);
    // An awk program's own $1.
    if (value === "" && /\d$/.test(placeholder) && inSingleQuotes(start)) return placeholder;
    return asShellText(start, value, placeholder === "$ARGUMENTS" ? words : [value].filter(Boolean));
  };

  const pieces = piecesOf(skill.body).map(
    (piece): Piece =>
      "text" in piece ? { text: substitute(piece.text, String) } : { command: substitute(piece.command, inCommand) },
  );
  return typed && !placed ? [...pieces, { text: `\n\nARGUMENTS: ${typed}` }] : pieces;
}
