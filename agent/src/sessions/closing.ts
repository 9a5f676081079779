import type { Problem } from "@wavedeck/protocol";
import { type Context, interruptions } from "../transcripts/context.ts";
import { stampNow } from "../transcripts/entries.ts";
import type { Transcript } from "../transcripts/transcript.ts";

export const INTERRUPTED: Problem = { code: "interrupted", message: "Wavedeck ended while this turn was running." };
export const STOPPED: Problem = { code: "stopped", message: "Stopped." };

const CUT_SHORT =
  "Interrupted: Wavedeck ended before this call had a result. It may have run in part, and it was not run again. Check its effects before you repeat it.";

/** Ends a turn in the transcript, giving every call that lacks a result one that says so. */
export async function closeTurn(transcript: Transcript, context: Context, problem?: Problem): Promise<void> {
  const entries = interruptions(context, transcript.state, CUT_SHORT);
  // A refused message has its notice already.
  if (problem && problem.code !== "hookRefused") entries.push({ type: "notice", ...stampNow(), problem });
  if (entries.length > 0) await transcript.append(...entries);
  // A message that was meant to steer this turn must not slip into a later one, behind the user's newer words.
  await transcript.saveState(({ queue }) => ({
    turnOpen: false,
    begunCalls: undefined,
    queue: problem ? queue.map((queued) => ({ ...queued, steer: false })) : queue,
  }));
}
