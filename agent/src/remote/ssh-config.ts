import { globSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { LineType, parse } from "ssh-config";
import { readText } from "../system/files.ts";

/** The names that `Host` lines give in full, in the order of the user's config and all that it includes. */
export function configuredHosts(): string[] {
  const folder = join(homedir(), ".ssh");
  const visited = new Set<string>();

  function filesMatching(pattern: string): string[] {
    // The home folder's own name is no pattern.
    const [cwd, rest] = pattern.startsWith("~/") ? [homedir(), pattern.slice(2)] : [folder, pattern];
    return globSync(rest, { cwd })
      .sort()
      .map((path) => resolve(cwd, path));
  }

  function hostsIn(path: string): string[] {
    return directivesOf(path, visited).flatMap(([keyword, words]) => {
      if (keyword === "host") return words.filter((word) => !/^[-!]|[*?\s\p{Cc}]|^$/u.test(word) && word.length <= 255);
      return words.flatMap(filesMatching).flatMap(hostsIn);
    });
  }

  return [...new Set(hostsIn(join(folder, "config")))];
}

/** A file that cannot be read names no host. If that matters, ssh says so on connecting. */
function directivesOf(path: string, visited: Set<string>): [keyword: string, words: string[]][] {
  let text: string;
  try {
    const real = realpathSync(path);
    if (visited.has(real) || !statSync(real).isFile()) return [];
    visited.add(real);
    text = readText(real) ?? "";
  } catch {
    return [];
  }
  // Line by line, so that one odd line costs no other. Both keywords take a list, which the parser knows only of Host.
  return [...text.matchAll(/^[ \t]*(host|include)[ \t=]+(.*)$/gim)].map(([, keyword = "", rest = ""]) => [
    keyword.toLowerCase(),
    wordsOf(rest),
  ]);
}

function wordsOf(rest: string): string[] {
  try {
    const [line] = parse(`Host ${rest.trim()}`);
    if (line?.type !== LineType.DIRECTIVE) return [];
    return typeof line.value === "string" ? [line.value] : line.value.map(({ val }) => val);
  } catch {
    return [];
  }
}
