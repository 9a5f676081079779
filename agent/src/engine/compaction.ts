import { ProblemError } from "@wavedeck/protocol";
import { estimateTokens } from "../models/tokens.ts";
import type { Target } from "../settings/types.ts";
import type { Context, ContextEntry } from "../transcripts/context.ts";
import { type EntryOf, stampNow } from "../transcripts/entries.ts";
import { contextLimit } from "./context-limit.ts";
import { contextTokens, type Preamble } from "./context-size.ts";
import type { Turn } from "./engine.ts";
import { toMessages } from "./messages.ts";
import { clip, summarize } from "./summary.ts";

/** Shares of the room that the preamble leaves, for the latest turns and for the user's earlier words. */
const TAIL_SHARE = 0.25;
const REQUESTS_SHARE = 0.2;

/**
 * Replaces the older part of the context with a summary. Says whether there was an older part, and throws
 * rather than record a summary that saves nothing.
 */
export async function compact(turn: Turn, target: Target, preamble: Preamble, focus = ""): Promise<boolean> {
  const { context } = turn;
  const room = contextLimit(target) - estimateTokens({ ...preamble, messages: [] });
  const cut = findCut(context.entries, room * TAIL_SHARE);
  const older: Context = { compaction: context.compaction, entries: context.entries.slice(0, cut) };
  const tail = context.entries.slice(cut);
  if (older.entries.length === 0) return false;

  turn.report({ activity: "compacting" });
  const { text, usage } = await summarize(turn, target, { ...preamble, messages: toMessages(older) }, focus);
  const entry: EntryOf<"compaction"> = {
    type: "compaction",
    ...stampNow(),
    summary: text,
    requests: keptRequests(older, room * REQUESTS_SHARE, !tail.some(({ type }) => type === "user")),
    kept: tail.length,
    tokensBefore: contextTokens(preamble, context),
    tokensAfter: 0,
    usage,
  };
  entry.tokensAfter = contextTokens(preamble, { compaction: entry, entries: tail });
  if (entry.tokensAfter >= Math.max(entry.tokensBefore, contextLimit(target))) throw noProgress();
  await turn.record(entry);
  turn.workbench.forgetFiles();
  turn.report({ activity: "working" });
  return true;
}

export function noProgress(): ProblemError {
  return new ProblemError(
    "compactionFailed",
    "Compaction does not bring the conversation within the model's context. Switch to a model with a larger context, or use /clear.",
  );
}

/** Where the part that stays word for word begins: never at a result, which belongs to the call before it. */
function findCut(entries: ContextEntry[], budget: number): number {
  const firstAnswer = entries.findIndex(({ type }) => type === "assistant" || type === "shell");
  // The message that waits for an answer stays, whatever its size.
  const lastAnswer = entries.findLastIndex(({ type }) => type !== "user" && type !== "note");
  const pending = entries.findLastIndex(({ type }) => type === "user");
  let cut = pending > lastAnswer ? pending : entries.length;
  const tokensOf = (start: number, end?: number): number =>
    estimateTokens(toMessages({ entries: entries.slice(start, end) }));
  // At most half stays, so that the summary always has something to replace.
  let left = Math.min(budget, tokensOf(0) / 2) - tokensOf(cut);
  for (let start = cut - 1; start > Math.max(firstAnswer, 0); start--) {
    if (entries[start]?.type === "result") continue;
    left -= tokensOf(start, cut);
    const latest = start <= lastAnswer && lastAnswer < cut && tokensOf(start, cut) <= budget;
    if (left < 0 && !latest) break;
    cut = start;
  }
  return cut;
}

/** The first request is the task and the last is the work in hand. The others fill what room is left, newest first. */
function keptRequests({ compaction, entries }: Context, budget: number, lastIsOpen: boolean): string[] {
  const typed = entries.flatMap((entry) => (entry.type === "user" && entry.prompt.text ? [entry.prompt.text] : []));
  const requests = [...(compaction?.requests ?? []), ...typed];
  const open = lastIsOpen ? requests.splice(-1) : [];
  const task = requests.splice(0, 1).map((request) => clip(request, Math.max(budget * 2, 1000)));
  let left = budget - estimateTokens([...task, ...open].join(""));
  const between = requests.reverse().filter((request) => {
    const tokens = estimateTokens(request);
    if (tokens > left) return false;
    left -= tokens;
    return true;
  });
  return [...task, ...between.reverse(), ...open];
}
