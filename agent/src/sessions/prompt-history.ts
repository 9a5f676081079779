import { sessionsIn } from "../transcripts/listing.ts";
import { entriesBackward } from "../transcripts/read.ts";
import { transcriptPath } from "../transcripts/transcript.ts";

const MOST_PROMPTS = 100;
const MOST_BYTES = 4 * 1024 * 1024;

/** Read from the transcripts, newest first, so that there is no second copy of what the user typed. */
export function promptHistory(cwd: string): string[] {
  const prompts = new Set<string>();
  let bytesLeft = MOST_BYTES;
  for (const { id, size } of sessionsIn(cwd)) {
    for (const { entry, start } of entriesBackward(transcriptPath(id), size)) {
      if (entry.type === "user" && entry.prompt.text.trim()) prompts.add(entry.prompt.text);
      if (entry.type === "shell") prompts.add(`!${entry.command}`);
      if (prompts.size >= MOST_PROMPTS || size - start > bytesLeft) return [...prompts];
    }
    bytesLeft -= size;
  }
  return [...prompts];
}
