import { type ProblemCode, ProblemError, type Queued, toProblem } from "@wavedeck/protocol";
import type { Turn } from "../engine/engine.ts";
import { startSession, tellModel } from "../engine/hooks.ts";
import { fireHooks, hasHooks } from "../extensions/hooks/fire.ts";
import { stampNow } from "../transcripts/entries.ts";
import type { Session } from "./session.ts";

/** How Claude Code's hooks know the failures of a model. */
const failures: Partial<Record<ProblemCode, string>> = {
  rateLimited: "rate_limit",
  unauthorized: "authentication_failed",
  quota: "billing_error",
  rejected: "invalid_request",
  unknownModel: "model_not_found",
  serverError: "server_error",
  outputLimit: "max_output_tokens",
};

/** The hooks around what the user sends. They never run in the session's own order, where a slow one would block views. */
export class PromptHooks {
  private readonly apply: boolean;

  constructor(
    private readonly turn: Turn,
    private readonly session: Session,
  ) {
    this.apply = session.runsHooks;
  }

  get precedeMessage(): boolean {
    return this.starts || (this.apply && hasHooks(this.turn, "UserPromptSubmit"));
  }

  async start(): Promise<void> {
    if (!this.starts) return;
    const { entries, compaction } = this.turn.context;
    const resumed = compaction || entries.some(({ type }) => type === "user");
    // Also if it is stopped: a hook that hangs must not do so before every message.
    this.session.greeted = true;
    await startSession(this.turn, resumed ? "resume" : "startup");
  }

  /** Lets a queued message `join` the conversation, unless a hook objects. Then the message survives in a notice. */
  async submit({ id, prompt }: Queued, join: () => Promise<void>): Promise<void> {
    const { turn, session } = this;
    if (!this.apply) return join();
    const { text } = prompt;
    const answer = await fireHooks(turn, "UserPromptSubmit", { prompt: text, user_prompt: text });
    turn.signal.throwIfAborted();
    const reason = answer.halt ?? answer.block;
    if (reason) {
      const refusal = new ProblemError(
        "hookRefused",
        `A UserPromptSubmit hook refused the message: ${reason}\n\n${text}`,
      );
      await turn.record({ type: "notice", ...stampNow(), problem: toProblem(refusal), prompt });
      await session.runner.save(({ queue }) => ({ queue: queue.filter((queued) => queued.id !== id) }));
      throw refusal;
    }
    await join();
    if (turn.context.entries.some((entry) => entry.id === id)) await tellModel(turn, "UserPromptSubmit", answer);
  }

  /** The running turn goes on without a message that is refused. */
  steer(message: Queued, join: () => Promise<void>): Promise<void> {
    return this.submit(message, join).catch((error) => {
      if (toProblem(error).code !== "hookRefused") throw error;
    });
  }

  async aroundClear(clear: () => Promise<void>): Promise<void> {
    if (!this.apply) return clear();
    await fireHooks(this.turn, "SessionEnd", { end_source: "clear", reason: "clear" });
    await clear();
    this.session.greeted = true;
    await startSession(this.turn, "clear");
  }

  async failed(error: unknown): Promise<never> {
    const { code, message } = toProblem(error);
    const fields = { error: failures[code] ?? "unknown", error_details: this.turn.settings.secrets.mask(message) };
    if (this.apply && code !== "hookStopped" && !this.turn.signal.aborted)
      await fireHooks(this.turn, "StopFailure", fields);
    throw error;
  }

  private get starts(): boolean {
    return this.apply && !this.session.greeted && hasHooks(this.turn, "SessionStart");
  }
}
