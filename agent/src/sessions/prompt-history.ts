import { setImmediate as breathe } from "node:timers/promises";
import { storedSessions, summarize } from "../transcripts/listing.ts";
import { entriesBackward } from "../transcripts/read.ts";
import { transcriptPath } from "../transcripts/transcript.ts";

const MOST_PROMPTS = 100;
const MOST_BYTES = 4 * 1024 * 1024;

/** Read from the transcripts, newest first, so that there is no second copy of what the user typed. */
export async function promptHistory(cwd: string): Promise<string[]> {
  const prompts = new Set<string>();
  let bytesLeft = MOST_BYTES;
  for (const [index, stored] of storedSessions().entries()) {
    if (index % 200 === 199) await breathe();
    if (summarize(stored).cwd !== cwd) continue;
    const { id, size } = stored;
    for (const { entry, start } of entriesBackward(transcriptPath(id), size)) {
      if (entry.type === "user" && entry.prompt.text.trim()) prompts.add(entry.prompt.text);
      if (entry.type === "shell") prompts.add(`!${entry.command}`);
      if (prompts.size >= MOST_PROMPTS || size - start > bytesLeft) return [...prompts];
    }
    bytesLeft -= size;
  }
  return [...prompts];
}
