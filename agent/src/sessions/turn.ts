import { setMaxListeners } from "node:events";
import {
  type Answer,
  type Ask,
  agentOf,
  type PermissionMode,
  type Problem,
  ProblemError,
  type Queued,
  toProblem,
  type Usage,
} from "@wavedeck/protocol";
import type { Editor, Engine, LiveRows, Overtaken, Turn } from "../engine/engine.ts";
import type { Keeper } from "../engine/hosted/host.ts";
import { builtInEngine } from "../engine/loop.ts";
import { slashCommand } from "../extensions/markdown/slash.ts";
import type { Plugin } from "../extensions/plugins/plugin.ts";
import type { Lease } from "../extensions/servers/lease.ts";
import type { Access, Policy } from "../permissions/types.ts";
import type { Settings } from "../settings/settings.ts";
import type { Target } from "../settings/types.ts";
import type { ToolResult } from "../tools/tool.ts";
import type { Workbench } from "../tools/workbench.ts";
import { attachmentPath } from "../transcripts/attachments.ts";
import { type Context, extendContext } from "../transcripts/context.ts";
import { type Entry, stampNow } from "../transcripts/entries.ts";
import { textOf } from "../transcripts/reply.ts";
import { addUsage, noUsage, titleOf } from "../transcripts/state.ts";
import type { Recorder } from "./changes/recorder.ts";
import { closeTurn, STOPPED } from "./closing.ts";
import { commandOf } from "./commands.ts";
import { PromptHooks } from "./prompt-hooks.ts";
import type { Session } from "./session.ts";
import { runShell } from "./shell.ts";
import { assertFits, userEntry } from "./user-entry.ts";

export interface TurnResult {
  /** The model's last words. */
  text: string;
  usage: Usage;
  problem?: Problem;
}

/** Starting git takes a moment of this thread, so the request goes first. */
const WARM_UP_AFTER_MS = 200;

type Work = () => Promise<void>;

async function recorderOf(session: Session): Promise<Recorder> {
  const changes = await import("./changes/recorder.ts");
  session.recorder ??= new changes.Recorder();
  return session.recorder;
}

/** It outlives the turn, and so holds only the session. */
const keeperOf = (session: Session): Keeper => ({
  state: () => session.transcript.state,
  save: (change) => session.transcript.saveState(() => change),
  runsOn: ({ provider }) => session.settings.runner(session.transcript.state.model)?.provider === provider,
  changed: () => session.changed(),
  watchFiles: async (turn, author) => (await recorderOf(session)).watch(turn, author),
});

/** One turn, from the message that starts it to its last entry. It is what the engine sees of the session. */
export class LiveTurn implements Turn {
  readonly sessionId: string;
  readonly cwd: string;
  readonly createdAt: number;
  readonly settings: Settings;
  readonly plugins: readonly Plugin[];
  readonly workbench: Workbench;
  readonly servers: Lease;
  readonly context: Context;
  readonly rows: LiveRows;
  /** The model is asked at once, but the sender hears back only when the disk has the message. */
  flushed?: Promise<void>;
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private engine?: Engine;
  private text = "";
  private usage = noUsage;
  private closed = false;
  private readonly hooks: PromptHooks;

  constructor(private readonly session: Session) {
    this.sessionId = session.id;
    this.cwd = session.cwd;
    this.createdAt = session.transcript.header.at;
    this.settings = session.settings;
    this.plugins = session.plugins;
    this.workbench = session.workbench;
    this.servers = session.servers;
    this.context = session.transcript.context();
    this.rows = session.feed;
    this.hooks = new PromptHooks(this, session);
    // Every call that runs side by side listens.
    setMaxListeners(0, this.signal);
  }

  /** Puts the message on disk and returns its work. What can be refused is refused first, while the sender has the text. */
  async accept(message: Queued): Promise<Work> {
    const { id, prompt } = message;
    const command = commandOf(prompt);
    if (command.type === "shell") {
      await this.record({ type: "shell", ...stampNow(id), command: prompt.text });
      return async () => void (await runShell(id, prompt.text, this));
    }
    if (command.type === "clear") {
      await this.open(id);
      this.workbench.forgetFiles();
      return () => this.hooks.aroundClear(() => this.record({ type: "clear", ...stampNow(id) }));
    }
    const engine = await this.chooseEngine();
    this.engine = engine;
    // Throws if the deny rules cannot be read.
    this.policy();
    if (command.type === "compact" && !engine.ownsCommand?.("compact")) {
      const { compact } = engine;
      if (!compact || !this.session.transcript.stored)
        throw new ProblemError("nothingToCompact", "There is nothing to compact.");
      await this.open(id);
      return () => compact(this, command.focus);
    }
    const entry = await userEntry(message, this, engine.target);
    const { setup } = this.session.transcript.state;
    if (setup || this.hooks.precedeMessage) return this.afterSetup(setup, message, engine);
    this.flushed = (await this.session.transcript.appendEagerly(entry)).flushed;
    this.flushed.catch(() => this.stop());
    return () => this.answer(engine);
  }

  private async chooseEngine(): Promise<Engine> {
    const { session, settings } = this;
    const { transcript } = session;
    const model = settings.runner(transcript.state.model);
    if (!model || !agentOf(model)) return builtInEngine(settings.target(transcript.state.model));
    const { AgentHost } = await import("../engine/hosted/host.ts");
    session.agentHost ??= new AgentHost(keeperOf(session));
    return session.agentHost.engine(settings, model, this.cwd);
  }

  private answer(engine: Engine): Promise<void> {
    // A program's turn is often its only one, and should not pay for a snapshot that it may never need.
    if (!this.session.options.answerer)
      setTimeout(async () => (await recorderOf(this.session)).warmUp(this.cwd), WARM_UP_AFTER_MS).unref();
    return engine.run(this).catch((error) => this.hooks.failed(error));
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
    if (command) await this.record({ type: "shell", ...stampNow(id), command });
    return async () => {
      const { outcome = "done", text = "" } = command ? await runShell(id, command, this) : {};
      if (outcome !== "done")
        throw new ProblemError("setupFailed", `worktree.setup failed: ${text.trim().slice(-300)}`);
      await this.hooks.start();
      await this.hooks.submit(message, () =>
        runner.inOrder(async () => {
          if (transcript.state.queue.some((queued) => queued.id === message.id))
            await this.record(await userEntry(message, this, engine.target));
        }),
      );
      // The user may have taken it back.
      if (this.knows(message.id)) await this.answer(engine);
    };
  }

  /** Never rejects: it gives the reason why the work did not finish. */
  async run(work: Work): Promise<Problem | undefined> {
    try {
      await work();
      return undefined;
    } catch (error) {
      const { code, message } = toProblem(error);
      return this.signal.aborted && code !== "storage"
        ? STOPPED
        : { code, message: this.settings.secrets.mask(message) };
    }
  }

  /** Returns how the turn ended, which is as a failure if the disk refuses its last entries. */
  async close(problem: Problem | undefined): Promise<Problem | undefined> {
    const { transcript, feed } = this.session;
    this.closed = true;
    try {
      await closeTurn(transcript, this.context, problem);
      return problem;
    } catch (error) {
      const failure = toProblem(error);
      feed.show({ type: "notice", id: stampNow().id, problem: failure });
      return failure;
    }
  }

  /** Refuses a message while its sender still has it, if no context could hold its text. */
  assertFits({ prompt }: Queued): void {
    if (this.engine?.target) assertFits(prompt.text, this.engine.target);
  }

  result(problem: Problem | undefined): TurnResult {
    return { text: this.text, usage: this.usage, problem };
  }

  get asksModel(): boolean {
    return this.engine !== undefined;
  }

  get remember(): Engine["remember"] {
    return this.engine?.remember;
  }

  stop(): void {
    this.controller.abort();
  }

  knows(messageId: string): boolean {
    return this.context.entries.some(({ id }) => id === messageId);
  }

  recorded(entry: Entry): void {
    extendContext(this.context, entry);
    const work = entry.type === "step" ? entry.entry : entry;
    if (work.type === "assistant" || work.type === "compaction" || work.type === "result" || work.type === "usage")
      this.usage = addUsage(this.usage, work.usage ?? noUsage);
    if (entry.type === "assistant") this.text = textOf(entry.blocks) || this.text;
  }

  /** What runs in the background may have something to record after the turn has let go of the lock. */
  record(entry: Entry): Promise<void> {
    return this.closed ? this.session.record(entry) : this.session.transcript.append(entry);
  }

  report: Turn["report"] = (patch) => this.session.runner.report(patch);

  async track<T extends ToolResult>(access: Access, run: () => Promise<T>): Promise<T> {
    return access.kind === "read" || access.kind === "none"
      ? run()
      : (await recorderOf(this.session)).track(this, access, run);
  }

  editor(): Editor | undefined {
    return this.session.options.editorFor?.(this.cwd);
  }

  fastTarget(): Target {
    return this.settings.fastTarget(this.session.transcript.state.model);
  }

  policy(): Policy {
    const policy = this.session.policy();
    const { entries, compaction } = this.context;
    const attached = entries.flatMap((entry) => (entry.type === "user" && entry.prompt.attachments) || []);
    const named = compaction?.requests.join("\n").match(/\b[0-9a-f]{64}\b/g) ?? [];
    return {
      ...policy,
      env: { ...this.settings.env, ...this.workbench.variables },
      readable: [...policy.readable, ...[...attached.map(({ id }) => id), ...named].map(attachmentPath)],
    };
  }

  setMode(mode: PermissionMode): Promise<void> {
    return this.session.configure({ mode });
  }

  async ask(ask: Ask, overtaken?: Overtaken, withdrawn?: AbortSignal): Promise<Answer> {
    const { asks, options, transcript } = this.session;
    this.editor()
      ?.attention(this.sessionId, transcript.state.title)
      .catch(() => {});
    const answer = await asks.ask(
      ask,
      withdrawn ? AbortSignal.any([this.signal, withdrawn]) : this.signal,
      overtaken,
      options.answerer,
    );
    return answer.type === "answers"
      ? { ...answer, answers: answer.answers.map((text) => this.settings.secrets.mask(text)) }
      : answer;
  }

  hasSteering(): boolean {
    return this.steering().length > 0;
  }

  async takeSteering(): Promise<void> {
    const target = this.engine?.target;
    if (!target) return;
    for (const message of this.steering()) {
      await this.hooks.steer(message, () =>
        this.session.runner.inOrder(async () => {
          if (!this.steering().some(({ id }) => id === message.id)) return;
          const entry = await userEntry(message, this, target).catch(() => undefined);
          // One that cannot join waits like any other, and says why when its own turn comes.
          await (entry ? this.record(entry) : this.session.runner.markSteering(message.id, false));
        }),
      );
    }
    if (this.hasSteering()) await this.takeSteering();
  }

  /** Commands cannot join a turn, and a turn run with no view leaves a view's queue alone. */
  private steering(): Queued[] {
    const { transcript, options } = this.session;
    if (options.answerer) return [];
    return transcript.state.queue.filter(({ steer, prompt }) => steer && !prompt.shell && !slashCommand(prompt.text));
  }

  private open(messageId: string): Promise<void> {
    return this.session.transcript.saveState(({ queue }) => ({
      turnOpen: true,
      redo: undefined,
      queue: queue.filter(({ id }) => id !== messageId),
    }));
  }
}
