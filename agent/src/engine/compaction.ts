import { ProblemError } from "@wavedeck/protocol";
import { estimateTokens } from "../models/tokens.ts";
import type { Target } from "../settings/types.ts";
import { attachmentPath } from "../transcripts/attachments.ts";
import type { Context, ContextEntry } from "../transcripts/context.ts";
import { type EntryOf, stampNow } from "../transcripts/entries.ts";
import { clip } from "./clip.ts";
import { contextLimit } from "./context-limit.ts";
import { contextTokens, type Preamble } from "./context-size.ts";
import type { Turn } from "./engine.ts";
import { afterCompaction, beforeCompaction } from "./hooks.ts";
import { toMessages } from "./messages.ts";
import { summarize } from "./summary.ts";

/** The rest of the window is for the reply, and for the summary's own request. */
export const COMPACT_AT = 0.85;

/** Shares of the room that the preamble leaves. One step's results get no more than a compaction can keep. */
const TAIL_SHARE = 0.25;
const RESULTS_SHARE = 0.35;
const LATEST_STEP_SHARE = 0.5;
const REQUESTS_SHARE = 0.3;
const MOST_REQUESTS = 12;

/** Even where the preamble all but fills the window, a result or a request is worth this many tokens. */
const LEAST_ROOM = 3000;

const roomFor = (target: Target, preamble: Preamble): number =>
  Math.max(contextLimit(target) - estimateTokens({ ...preamble, messages: [] }), LEAST_ROOM);

export const roomForResults = (target: Target, preamble: Preamble): number => roomFor(target, preamble) * RESULTS_SHARE;

/**
 * Replaces the older part of the context with a summary. Says whether there was an older part, and throws
 * rather than record a summary that saves nothing. Only a compaction that the user asked for has a `focus`.
 */
export async function compact(turn: Turn, target: Target, preamble: Preamble, focus?: string): Promise<boolean> {
  const { context } = turn;
  const room = roomFor(target, preamble);
  const cut = findCut(context.entries, room);
  const older: Context = { compaction: context.compaction, entries: context.entries.slice(0, cut) };
  const tail = context.entries.slice(cut);
  if (older.entries.length === 0) return false;

  const fullFocus = await beforeCompaction(turn, focus);
  if (fullFocus === undefined) return false;

  turn.report({ activity: "compacting" });
  const { text, usage } = await summarize(turn, target, { ...preamble, messages: toMessages(older) }, fullFocus);
  const entry: EntryOf<"compaction"> = {
    type: "compaction",
    ...stampNow(),
    summary: text,
    requests: keptRequests(older, room * REQUESTS_SHARE),
    kept: tail.length,
    tokensBefore: contextTokens(preamble, context),
    tokensAfter: 0,
    usage,
  };
  entry.tokensAfter = contextTokens(preamble, { compaction: entry, entries: tail });
  if (entry.tokensAfter >= Math.max(entry.tokensBefore, contextLimit(target) * COMPACT_AT)) throw noProgress();
  await turn.record(entry);
  turn.workbench.forgetFiles();
  turn.report({ activity: "working" });
  await afterCompaction(turn, focus, text);
  return true;
}

export function noProgress(): ProblemError {
  return new ProblemError(
    "compactionFailed",
    "Compaction does not bring the conversation within the model's context. Switch to a model with a larger context, or use /clear.",
  );
}

/** Where the part that stays word for word begins: never at a result, which belongs to the call before it. */
function findCut(entries: ContextEntry[], room: number): number {
  // The message that waits for an answer stays, whatever its size.
  const lastAnswer = entries.findLastIndex(({ type }) => type !== "user" && type !== "note");
  const pending = entries.findLastIndex(({ type }) => type === "user");
  // The first answer goes into the summary, unless its results are still news to the model.
  const firstAnswer = entries.findIndex(({ type }) => ["assistant", "shell", "invocation"].includes(type));
  const oldest = entries[lastAnswer]?.type === "result" ? firstAnswer - 1 : firstAnswer;
  let cut = pending > lastAnswer ? pending : entries.length;
  const tokensOf = (start: number, end?: number): number =>
    estimateTokens(toMessages({ entries: entries.slice(start, end) }));
  // At most half stays, so that the summary always has something to replace.
  let left = Math.min(room * TAIL_SHARE, tokensOf(0) / 2) - tokensOf(cut);
  for (let start = cut - 1; start > Math.max(oldest, 0); start--) {
    if (entries[start]?.type === "result") continue;
    left -= tokensOf(start, cut);
    const latest = start <= lastAnswer && lastAnswer < cut && tokensOf(start) <= room * LATEST_STEP_SHARE;
    if (left < 0 && !latest) break;
    cut = start;
  }
  return cut;
}

/** The first request and the latest ones. Where they do not all fit, the longest are cut until they do. */
function keptRequests({ compaction, entries }: Context, budget: number): string[] {
  const typed = entries.flatMap((entry) => (entry.type === "user" ? [requestOf(entry)] : []));
  const requests = [...(compaction?.requests ?? []), ...typed];
  requests.splice(1, requests.length - MOST_REQUESTS);
  const sizes = requests.map((request) => estimateTokens(request)).sort((a, b) => a - b);
  let left = budget;
  for (const [index, size] of sizes.entries()) {
    const share = left / (sizes.length - index);
    if (size > share) return requests.map((request) => clip(request, share));
    left -= size;
  }
  return requests;
}

/** Its files are named, so that the model can read them again. */
function requestOf({ prompt: { text, files = [], attachments = [] } }: EntryOf<"user">): string {
  const stored = attachments.map(({ id, name }) => `${name}, stored as ${attachmentPath(id)}`);
  return [text, ...[...files, ...stored].map((file) => `(with ${file})`)].join("\n");
}
