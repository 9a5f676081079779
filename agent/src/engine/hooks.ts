import { ProblemError } from "@wavedeck/protocol";
import type { HookEvent } from "../extensions/hooks/events.ts";
import { fireHooks, type HookAnswer } from "../extensions/hooks/fire.ts";
import { stampNow } from "../transcripts/entries.ts";
import { textOf } from "../transcripts/reply.ts";
import type { Turn } from "./engine.ts";

const MOST_CONTINUATIONS = 8;

export const halted = (reason: string): ProblemError =>
  new ProblemError("hookStopped", `A hook ended the turn: ${reason}`);

export const hookNote = (event: HookEvent, text: string): string => `The user's ${event} hook says:\n${text}`;

/** Passes what the hooks have to say on to the model. */
export async function tellModel(turn: Turn, event: HookEvent, { context }: Pick<HookAnswer, "context">): Promise<void> {
  for (const text of context) await turn.record({ type: "note", ...stampNow(), text: hookNote(event, text) });
}

/** Converses, and again for as long as a hook objects to stopping. */
export async function untilHooksAgree(turn: Turn, converse: () => Promise<void>): Promise<void> {
  const event = turn.subagent ? "SubagentStop" : "Stop";
  for (let round = 0; ; round++) {
    await converse();
    const reply = turn.context.entries.findLast((entry) => entry.type === "assistant");
    const { block, halt } = await fireHooks(turn, event, {
      stop_hook_active: round > 0,
      last_assistant_message: textOf(reply?.blocks ?? []),
      background_tasks: turn.workbench.runningJobs().map((job) => ({ ...job, type: "shell", status: "running" })),
      session_crons: [],
    });
    turn.signal.throwIfAborted();
    if (!block || halt) return;
    if (round === MOST_CONTINUATIONS) {
      const message = `A ${event} hook has sent the model back to work ${round} times and still objects: ${block}`;
      throw new ProblemError("hookStopped", message);
    }
    await tellModel(turn, event, { context: [block] });
  }
}

export async function startSession(turn: Turn, source: "startup" | "resume" | "clear" | "compact"): Promise<void> {
  const answer = await fireHooks(turn, "SessionStart", { source });
  turn.signal.throwIfAborted();
  if (answer.halt) throw halted(answer.halt);
  await tellModel(turn, "SessionStart", answer);
}

/** Returns the summary's focus with what the hooks add to it, or nothing if one forbids an automatic compaction. */
export async function beforeCompaction(turn: Turn, focus: string | undefined): Promise<string | undefined> {
  const fields = { trigger: triggerOf(focus), custom_instructions: focus ?? "", compact_instructions: focus ?? "" };
  const { block, halt, context } = await fireHooks(turn, "PreCompact", fields);
  turn.signal.throwIfAborted();
  const reason = halt ?? (focus === undefined ? undefined : block);
  if (reason) throw halted(reason);
  return block ? undefined : [focus, ...context].filter(Boolean).join("\n");
}

export async function afterCompaction(turn: Turn, focus: string | undefined, summary: string): Promise<void> {
  await fireHooks(turn, "PostCompact", { trigger: triggerOf(focus), compact_summary: summary });
  if (turn.subagent) return;
  await fireHooks(turn, "SessionEnd", { end_source: "compact" }, { only: "wave" });
  await startSession(turn, "compact");
}

const triggerOf = (focus: string | undefined): string => (focus === undefined ? "auto" : "manual");
