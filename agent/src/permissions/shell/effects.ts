import { readerEffects } from "./readers.ts";
import type { Effects, Part, Script, Word } from "./types.ts";
import { isKnown, programOf, touching } from "./word.ts";
import { writerTouches } from "./writers.ts";

/** What a part does to files. `readOnly` speaks of its program and leaves its redirects aside. */
export function effectsOf(part: Part): Effects {
  const { words, assignments, inputs, outputs } = part;
  const program = programOf(words);
  const args = words.slice(1);
  const surroundings = [
    ...touching("read", inputs),
    ...touching(
      "write",
      outputs.map((output) => output.target),
    ),
    ...touching("name", assignments.flatMap(possiblePaths)),
  ];
  if (part.passesTo) return { readOnly: false, touches: surroundings };

  const reader = words.length === 0 ? { readOnly: true, touches: [] } : readerEffects(program, args);
  const touches = [...surroundings, ...(reader?.touches ?? [])];
  if (!reader?.readOnly) {
    return {
      readOnly: false,
      touches: [...touches, ...writerTouches(program, args), ...touching("name", words.flatMap(possiblePaths))],
    };
  }
  // `./ls` is not `ls`.
  const isPlain = (words[0]?.text ?? "") === program && assignments.length === 0 && part.document?.kind !== "unknown";
  return {
    readOnly: isPlain,
    touches: [
      ...touches,
      ...touching(
        "look",
        args.filter((word) => word.kind === "match"),
      ),
    ],
  };
}

/** The word, and the file in `--name=file`, `-xfile`, `@file` or `host:file`. */
function possiblePaths(word: Word): Word[] {
  if (!isKnown(word)) return [];
  const tails = [/^[^=]*=@?/, /^-\w/, /^@/, /^[^:]*:/].map((start) => word.text.replace(start, ""));
  return [...new Set([word.text, ...tails])].map((text) => ({ ...word, text }));
}

export function onlyReads({ parts, doubt }: Script): boolean {
  return !doubt && parts.every((part) => part.outputs.length === 0 && (part.passesTo || effectsOf(part).readOnly));
}
