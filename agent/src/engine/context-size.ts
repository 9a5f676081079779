import { estimateTokens } from "../models/tokens.ts";
import type { ModelRequest } from "../models/types.ts";
import type { Context } from "../transcripts/context.ts";
import { toMessages } from "./messages.ts";

/** The part of every request that stays the same through a turn. */
export type Preamble = Omit<ModelRequest, "messages">;

/** The size of the next request: the server's last count, plus an estimate of what came after. */
export function contextTokens(preamble: Preamble, context: Context): number {
  const { entries, compaction } = context;
  // Neither a broken reply nor a hosted agent's has a count.
  const last = entries.findLastIndex((entry) => entry.type === "assistant" && entry.usage.input > 0);
  const reply = entries[last];
  // A reply kept through a compaction was counted with the history that is now gone.
  if (reply?.type !== "assistant" || last < (compaction?.kept ?? 0)) {
    return estimateTokens({ ...preamble, messages: toMessages(context) });
  }
  const since = toMessages({ entries: entries.slice(last) }).slice(1);
  return reply.usage.input + reply.usage.output + estimateTokens(since);
}
