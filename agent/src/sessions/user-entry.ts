import { ProblemError, type Queued } from "@wavedeck/protocol";
import { contextLimit } from "../engine/context-limit.ts";
import { saveEditors } from "../engine/editor-sync.ts";
import type { Turn } from "../engine/engine.ts";
import { includeAttachment, includeFile } from "../engine/include.ts";
import { toMessages } from "../engine/messages.ts";
import { estimateTokens } from "../models/tokens.ts";
import type { Message } from "../models/types.ts";
import type { Target } from "../settings/types.ts";
import { type EntryOf, stampNow } from "../transcripts/entries.ts";

/** A message with its files read in. One that no context could hold is refused before it can clog the session. */
export async function userEntry({ id, prompt }: Queued, turn: Turn, target?: Target): Promise<EntryOf<"user">> {
  if (prompt.files?.length) await saveEditors(turn, "read");
  const included = await Promise.all([
    ...(prompt.files ?? []).map((file) => includeFile(file, turn)),
    ...(prompt.attachments ?? []).map((attachment) => includeAttachment(attachment, turn)),
  ]);
  const entry: EntryOf<"user"> = { type: "user", ...stampNow(id), prompt, ...(included.length > 0 && { included }) };
  try {
    if (target) assertFits(toMessages({ entries: [entry] }), target);
  } catch (error) {
    turn.workbench.forgetFiles();
    throw error;
  }
  return entry;
}

export function assertFits(message: string | Message[], target: Target): void {
  const [tokens, limit] = [estimateTokens(message), contextLimit(target)];
  if (tokens <= limit) return;
  const advice = "Put long text in a file that the agent can search.";
  throw new ProblemError(
    "tooLarge",
    `The message has about ${tokens} tokens, and ${target.model} takes ${limit}. ${advice}`,
  );
}
