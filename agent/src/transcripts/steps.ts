import { setImmediate as breathe } from "node:timers/promises";
import type { Item } from "@wavedeck/protocol";
import { Entry, type EntryOf } from "./entries.ts";
import { itemsOf, withResult } from "./items.ts";
import { currentLinesBackward, parseLine } from "./read.ts";
import type { Transcript } from "./transcript.ts";

/** Far less than a message of the protocol may hold. Beyond it, the older rows come without their output. */
const MOST_OUTPUT = 4 * 1024 * 1024;

/** The rows under one row. A call with no result reads as interrupted; if it still runs, its live row says so. */
export async function readSteps({ path, size }: Transcript, parent: string): Promise<Item[]> {
  const [opener] = parent.split(":");
  const newestFirst: Item[] = [];
  const results = new Map<string, EntryOf<"result">>();
  let [lines, output] = [0, 0];
  for (const { text = "" } of currentLinesBackward(path, size)) {
    if (++lines % 2000 === 0) await breathe();
    if (text.includes(`"id":"${opener}"`)) break;
    const step = text.includes(`"parent":"${parent}"`) ? parseLine(Entry, text) : undefined;
    if (step?.type !== "step" || step.parent !== parent) continue;
    const { entry } = step;
    output += text.length;
    if (entry.type === "result") {
      results.set(entry.id, output > MOST_OUTPUT ? { ...entry, text: "", detail: undefined } : entry);
    }
    for (const item of itemsOf(step).reverse()) {
      const result = results.get(item.id);
      newestFirst.push(
        result ? withResult(item, result) : "status" in item ? { ...item, status: "interrupted" } : item,
      );
    }
  }
  return newestFirst.reverse();
}
