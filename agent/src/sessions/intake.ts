import { ProblemError, type Queued } from "@wavedeck/protocol";
import type { Engine } from "../engine/engine.ts";
import { slashCommand } from "../extensions/markdown/slash.ts";
import { stampNow } from "../transcripts/entries.ts";
import { titleOf } from "../transcripts/state.ts";
import { chooseEngine } from "./choose-engine.ts";
import { commandOf } from "./commands.ts";
import { PromptHooks } from "./prompt-hooks.ts";
import type { Session } from "./session.ts";
import { runShell } from "./shell.ts";
import type { LiveTurn } from "./turn.ts";
import { assertFits, userEntry } from "./user-entry.ts";

/** Starting git takes a moment of this thread, so the request goes first. */
const WARM_UP_AFTER_MS = 200;

export type Work = () => Promise<void>;

/** How messages enter a turn: the one that starts it, and those that steer it. */
export class Intake {
  /** The model is asked at once, but the sender hears back only when the disk has the message. */
  flushed?: Promise<void>;
  /** Absent if the message asks no model, as with a `!command`. */
  engine?: Engine;
  private readonly hooks: PromptHooks;

  constructor(
    private readonly turn: LiveTurn,
    private readonly session: Session,
  ) {
    this.hooks = new PromptHooks(turn, session);
  }

  /** Puts the message on disk and returns its work. What can be refused is refused first, while the sender has the text. */
  async accept(message: Queued): Promise<Work> {
    const { id, prompt } = message;
    const command = commandOf(prompt);
    if (command.type === "shell") {
      await this.turn.record({ type: "shell", ...stampNow(id), command: prompt.text });
      return async () => void (await runShell(id, prompt.text, this.turn));
    }
    if (command.type === "clear") {
      await this.open(id);
      this.turn.workbench.forgetFiles();
      return () => this.hooks.aroundClear(() => this.turn.record({ type: "clear", ...stampNow(id) }));
    }
    const engine = await chooseEngine(this.session, this.turn);
    this.engine = engine;
    // Throws if the deny rules cannot be read.
    this.turn.policy();
    if (command.type === "compact" && !engine.ownsCommand?.("compact")) {
      const { compact } = engine;
      if (!compact || !this.session.transcript.stored)
        throw new ProblemError("nothingToCompact", "There is nothing to compact.");
      await this.open(id);
      return () => compact(this.turn, command.focus);
    }
    const entry = await userEntry(message, this.turn, engine.target);
    const { setup } = this.session.transcript.state;
    if (setup || this.hooks.precedeMessage) return this.afterSetup(setup, message, engine);
    this.flushed = (await this.session.transcript.appendEagerly(entry)).flushed;
    this.flushed.catch(() => this.turn.stop());
    return () => this.answer(engine);
  }

  /** Refuses a message while its sender still has it, if no context could hold its text. */
  assertFits({ prompt }: Queued): void {
    if (this.engine?.target) assertFits(prompt.text, this.engine.target);
  }

  async takeSteering(): Promise<void> {
    const target = this.engine?.target;
    if (!target) return;
    for (const message of this.steering) {
      await this.hooks.steer(message, () =>
        this.session.runner.inOrder(async () => {
          if (!this.steering.some(({ id }) => id === message.id)) return;
          const entry = await userEntry(message, this.turn, target).catch(() => undefined);
          // One that cannot join waits like any other, and says why when its own turn comes.
          await (entry ? this.turn.record(entry) : this.session.runner.markSteering(message.id, false));
        }),
      );
    }
    if (this.steering.length > 0) await this.takeSteering();
  }

  /** Commands cannot join a turn, and a turn run with no view leaves a view's queue alone. */
  get steering(): Queued[] {
    const { transcript, options } = this.session;
    if (options.answerer) return [];
    return transcript.state.queue.filter(({ steer, prompt }) => steer && !prompt.shell && !slashCommand(prompt.text));
  }

  private answer(engine: Engine): Promise<void> {
    // A program's turn is often its only one, and should not pay for a snapshot that it may never need.
    if (!this.session.options.answerer)
      setTimeout(async () => (await this.session.recorder()).warmUp(this.turn.cwd), WARM_UP_AFTER_MS).unref();
    return engine.run(this.turn).catch((error) => this.hooks.failed(error));
  }

  /** The message waits in the queue while a new worktree is set up or hooks run, and stays there if that fails. */
  private async afterSetup(command: string | undefined, message: Queued, engine: Engine): Promise<Work> {
    const { transcript, runner } = this.session;
    const { id } = stampNow();
    await transcript.saveState(({ title, queue }) => ({
      setup: undefined,
      turnOpen: true,
      redo: undefined,
      title: title || titleOf(message.prompt.text),
      queue: [{ ...message, steer: false }, ...queue.filter((queued) => queued.id !== message.id)],
    }));
    if (command) await this.turn.record({ type: "shell", ...stampNow(id), command });
    return async () => {
      const { outcome = "done", text = "" } = command ? await runShell(id, command, this.turn) : {};
      if (outcome !== "done")
        throw new ProblemError("setupFailed", `worktree.setup failed: ${text.trim().slice(-300)}`);
      await this.hooks.start();
      await this.hooks.submit(message, () =>
        runner.inOrder(async () => {
          if (transcript.state.queue.some((queued) => queued.id === message.id))
            await this.turn.record(await userEntry(message, this.turn, engine.target));
        }),
      );
      // The user may have taken it back.
      if (this.turn.knows(message.id)) await this.answer(engine);
    };
  }

  private open(messageId: string): Promise<void> {
    return this.session.transcript.saveState(({ queue }) => ({
      turnOpen: true,
      redo: undefined,
      queue: queue.filter(({ id }) => id !== messageId),
    }));
  }
}
