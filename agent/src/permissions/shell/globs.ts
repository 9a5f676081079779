import { readdirSync } from "node:fs";
import { attempt } from "../../system/attempt.ts";
import { entryAt, fold, locate } from "../../system/real-paths.ts";
import { type Budget, COST } from "./budget.ts";

/** In a pattern, quoted characters are percent-encoded, so that any special character that is left is active. */
export function quote(text: string): string {
  return text.replace(/[%*?[\]{},~]/g, (special) => `%${special.charCodeAt(0).toString(16)}`);
}

export function unquote(pattern: string): string {
  return pattern.replace(/%(..)/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

const hasBrackets = (pattern: string): boolean =>
  pattern.includes("[") && pattern.lastIndexOf("]") > pattern.indexOf("[");

export const isGlob = (pattern: string): boolean => /[*?]/.test(pattern) || hasBrackets(pattern);

/** At least every word that the shell could make of a glob, whatever its version and locale. */
export function expandGlob(pattern: string, folder: string, budget: Budget): string[] {
  let found = [""];
  for (const [index, name] of pattern.split("/").entries()) {
    found = found.flatMap((parent) => {
      const start = index === 0 ? "" : `${parent}/`;
      budget.spend(COST.node + start.length);
      if (!isGlob(name)) return start + unquote(name);
      const entries = attempt(() => readdirSync(locate(folder, start).real)) ?? [];
      budget.spend(COST.word + entries.length * (COST.folderEntry + name.length));
      // Before version 5.2, bash lets `.*` match `..`.
      return [...entries, ".", ".."].filter(nameTest(name)).map((entry) => start + entry);
    });
  }
  const ending = pattern.slice(pattern.lastIndexOf("/") + 1);
  const matches = isGlob(ending) ? found : found.filter((path) => entryAt(locate(folder, path).real));
  // A glob without a match stands for itself, and with brackets our matches may be none of the shell's.
  return matches.length === 0 || hasBrackets(pattern) ? [...matches.sort(), unquote(pattern)] : matches.sort();
}

function nameTest(pattern: string): (name: string) => boolean {
  // What a bracket matches depends on the locale, so a simple one stands for any character and the rest for any text.
  let loose = pattern.replace(/\[[!^]?[\w.-]+\]/g, "?");
  if (hasBrackets(loose) || /\[[!^]?[\]:[]/.test(pattern)) {
    loose = `${pattern.slice(0, pattern.indexOf("["))}*${pattern.slice(pattern.lastIndexOf("]") + 1)}`;
  }
  const tokens = fold(loose).match(/%..|./gsu) ?? [];
  return (name) => {
    if (name.startsWith(".") && !pattern.startsWith(".")) return false;
    // In the C locale `?` is one byte, so beyond ASCII it may be a part of a character.
    const isAscii = Buffer.byteLength(name) === name.length;
    return fits(isAscii ? tokens : tokens.map((token) => (token === "?" ? "*" : token)), [...fold(name)]);
  };
}

/** Returns only to the latest star, which is enough and keeps the cost to tokens times characters. */
function fits(tokens: string[], characters: string[]): boolean {
  let at = 0;
  let star: { at: number; from: number } | undefined;
  for (let index = 0; index < characters.length;) {
    const token = tokens[at];
    if (token === "*") star = { at: ++at, from: index };
    else if (token === "?" || (token !== undefined && unquote(token) === characters[index])) {
      at++;
      index++;
    } else if (star) {
      at = star.at;
      index = ++star.from;
    } else return false;
  }
  return tokens.slice(at).every((token) => token === "*");
}
