import { basename, join } from "node:path";
import { entryAt, locate } from "../../system/real-paths.ts";
import type { Policy } from "../types.ts";
import { effectsOf, onlyReads } from "./effects.ts";
import { readScript } from "./script.ts";
import { isKnown } from "./word.ts";

export interface Writes {
  /** Real paths that the command line itself says it writes. */
  files: string[];
  /** It changes everything below these. */
  folders: string[];
}

/** What a command is seen to write. Undefined if it only reads. */
export function writesOf(command: string, policy: Policy): Writes | undefined {
  const script = readScript(command, policy);
  if (onlyReads(script)) return undefined;
  const writes: Writes = { files: [], folders: [] };
  for (const part of script.parts) {
    const copies = ["mv", "cp"].includes(part.words[0]?.text ?? "");
    for (const { use, word } of effectsOf(part).touches) {
      if ((use !== "write" && use !== "sweep") || !isKnown(word)) continue;
      const { real } = locate(part.folder, word.text);
      if (!entryAt(real)?.isDirectory()) writes.files.push(real);
      // `mv a.txt lib` writes lib/a.txt, and nothing else in lib.
      else if (copies && word.text === part.words.at(-1)?.text) {
        const moved = part.words.slice(1, -1).map(({ text }) => join(real, basename(text)));
        writes.files.push(...moved);
        writes.folders.push(...moved.filter((path) => path.length > real.length));
      } else if (use === "sweep") writes.folders.push(real);
      if (!entryAt(real) && (use === "sweep" || copies)) writes.folders.push(real);
    }
  }
  return writes;
}
