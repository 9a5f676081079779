import { fold } from "../../system/real-paths.ts";
import type { Touch, Use, Word } from "./types.ts";

export const literal = (text: string): Word => ({ text, source: text, kind: "literal" });

export const isKnown = (word: Word): boolean => word.kind === "literal" || word.kind === "match";

export const touching = (use: Use, words: Word[]): Touch[] => words.map((word) => ({ use, word }));

export const typed = (words: Word[]): string => words.flatMap((word) => word.source || []).join(" ");

/** The name of a program, however its path is spelled. */
export function programOf(words: Word[]): string {
  const name = words[0]?.text.split(/[/\\]/).at(-1) ?? "";
  return fold(name).replace(/\.exe$/, "");
}

export const list = (names: string): string[] => names.split(/\s+/).filter(Boolean);
