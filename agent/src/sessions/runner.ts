import {
  limits,
  type Problem,
  ProblemError,
  type Prompt,
  type Queued,
  type SessionState,
  toProblem,
} from "@wavedeck/protocol";
import { realFolder } from "../system/folder.ts";
import { serial } from "../system/serial.ts";
import { type Entry, type SavedState, stampNow } from "../transcripts/entries.ts";
import { Afterthought } from "./afterthought.ts";
import { closeTurn, INTERRUPTED } from "./closing.ts";
import { commandOf } from "./commands.ts";
import type { Session } from "./session.ts";
import type { LiveTurn, TurnResult } from "./turn.ts";

type Progress = Pick<SessionState, "activity" | "retry">;
const IDLE: Progress = { activity: "idle", retry: null };

/** Decides when a session's turns run: one at a time, under the transcript's lock, with a queue behind them. */
export class Runner {
  progress = IDLE;
  /** How the latest turn ended, or will end. */
  result?: Promise<TurnResult>;
  /** Every change of the queue or the turn goes through here, so none sees another half done. */
  readonly inOrder = serial();
  private turn?: LiveTurn;
  private readonly afterthought = new Afterthought();
  private stopping = new AbortController();
  /** Recognises a retry of a message that the context no longer holds, or never did. */
  private recentIds: string[] = [];

  constructor(private readonly session: Session) {}

  private get queue(): Queued[] {
    return this.session.transcript.state.queue;
  }

  /** Resolves when the message is on disk, in the conversation or in the queue. */
  async send(typed: Prompt, { id = stampNow().id, steer = false } = {}): Promise<void> {
    const { session } = this;
    if (!typed.text.trim() && !typed.files?.length && !typed.attachments?.length) {
      throw new ProblemError("invalid", "The message is empty.");
    }
    session.reloadSettings();
    const prompt = { ...typed, text: session.settings.secrets.mask(typed.text) };
    if (prompt.shell && prompt.text !== typed.text) {
      throw new ProblemError(
        "invalid",
        "The command holds an API key, which is never stored. Use its variable instead.",
      );
    }
    const command = commandOf(prompt);
    if (command.type === "reloadPlugins") return session.pluginLoader.reload();
    if (command.type === "rename") return session.rename(command.title);
    if (command.type === "model") {
      return session.configure({ model: session.settings.named(command.name, session.transcript.state.model) });
    }
    await this.inOrder(async () => {
      const known =
        this.recentIds.includes(id) || this.queue.some((queued) => queued.id === id) || this.turn?.knows(id);
      if (known || (command.type === "clear" && !session.transcript.stored)) return;
      await (this.turn ? this.enqueue(this.turn, { id, prompt, steer }) : this.start({ id, prompt, steer }));
      this.recentIds = [...this.recentIds.slice(-limits.queue), id];
    });
    if (steer) await session.asks.reconsider();
  }

  async steer(id: string): Promise<void> {
    await this.inOrder(() => (this.turn ? this.markSteering(this.queued(id).id, true) : this.start(this.queued(id))));
    await this.session.asks.reconsider();
  }

  markSteering(id: string, steer: boolean): Promise<void> {
    return this.session.transcript.saveState(({ queue }) => ({
      queue: queue.map((queued) => (queued.id === id ? { ...queued, steer } : queued)),
    }));
  }

  async take(id: string): Promise<Prompt> {
    let prompt: Prompt = { text: "" };
    await this.save(({ queue }) => {
      prompt = this.queued(id).prompt;
      return { queue: queue.filter((queued) => queued.id !== id) };
    });
    return prompt;
  }

  async stop(): Promise<void> {
    // At once, as the turn may be what others are waiting for; and again, for one that is just beginning.
    this.turn?.stop();
    this.stopping.abort();
    this.stopping = new AbortController();
    await this.inOrder(() => this.turn?.stop());
    await this.result;
    this.afterthought.giveWay();
  }

  save(change: (state: SavedState) => Partial<SavedState>): Promise<void> {
    const { transcript } = this.session;
    return this.exclusively(async () => {
      if (transcript.stored) await transcript.saveState(change);
      else transcript.state = { ...transcript.state, ...change(transcript.state) };
    });
  }

  /** Runs a task that writes to the transcript. No turn begins or ends meanwhile, though one may be running. */
  exclusively<T>(task: () => Promise<T>): Promise<T> {
    return this.inOrder(() => (this.turn ? task() : this.locked(task)));
  }

  /** For work between turns that can hang, such as a commit's hooks. */
  get stopSignal(): AbortSignal {
    return this.stopping.signal;
  }

  get busy(): boolean {
    return this.turn !== undefined;
  }

  /** Shows what other processes wrote, and closes a turn that a dead one left open. Reading goes on if that fails. */
  catchUp(): Promise<void> {
    const { transcript, feed } = this.session;
    return this.inOrder(async () => {
      if (this.turn) return;
      let elsewhere = false;
      try {
        if (transcript.catchUp()) feed.reset();
        if (transcript.state.turnOpen) await this.locked(async () => {});
      } catch (error) {
        elsewhere = toProblem(error).code === "locked";
      }
      this.report({ activity: elsewhere ? "elsewhere" : "idle" });
    });
  }

  recorded(entry: Entry): void {
    this.turn?.recorded(entry);
  }

  report(patch: Partial<Progress>): void {
    this.progress = { ...this.progress, ...patch };
    this.session.changed();
  }

  private enqueue(turn: LiveTurn, message: Queued): Promise<void> {
    if (this.queue.length >= limits.queue)
      throw new ProblemError("tooLarge", `The queue holds at most ${limits.queue} messages.`);
    turn.intake.assertFits(message);
    return this.session.transcript.saveState(({ queue }) => ({ queue: [...queue, message] }));
  }

  private queued(id: string): Queued {
    const message = this.queue.find((queued) => queued.id === id);
    if (!message) throw new ProblemError("notFound", "The message has already left the queue.");
    return message;
  }

  /** Holds the lock for the task, and on for the turn if the task began one. */
  private async locked<T>(task: () => Promise<T>): Promise<T> {
    const { transcript, feed } = this.session;
    const behind = await transcript.lock();
    try {
      const abandoned = transcript.state.turnOpen;
      if (abandoned) await closeTurn(transcript, transcript.context(), INTERRUPTED);
      if (behind || abandoned) feed.reset();
      return await task();
    } finally {
      if (!this.turn) await transcript.unlock();
    }
  }

  private async start(message: Queued): Promise<void> {
    await this.locked(() => this.begin(message));
    await this.turn?.intake.flushed;
  }

  private async begin(message: Queued): Promise<void> {
    const [{ LiveTurn }] = await Promise.all([import("./turn.ts"), this.session.pluginLoader.ready]);
    this.session.pluginLoader.acknowledge();
    const { cwd, settings } = this.session;
    realFolder(cwd);
    // Sending has just read them, unless the message has waited in the queue or another process moved the session.
    if (this.queue.some(({ id }) => id === message.id) || settings.cwd !== cwd) this.session.reloadSettings();
    const turn = new LiveTurn(this.session);
    if (turn.knows(message.id)) return;
    this.turn = turn;
    try {
      const work = await turn.intake.accept(message);
      if (turn.intake.engine) this.afterthought.giveWay();
      this.report({ activity: "working" });
      this.result = turn.run(work).then((problem) => this.inOrder(() => this.end(turn, problem)));
    } catch (error) {
      this.turn = undefined;
      throw error;
    }
  }

  private async end(turn: LiveTurn, ending: Problem | undefined): Promise<TurnResult> {
    const { transcript, options } = this.session;
    const problem = await turn.close(ending);
    this.turn = undefined;
    const next = this.queue.find(({ steer }) => steer) ?? this.queue[0];
    if (next && (!problem || problem.code === "nothingToCompact") && !turn.signal.aborted && !options.answerer) {
      await this.begin(next).catch((error) => turn.close(toProblem(error)));
    }
    if (!this.turn) {
      await transcript.unlock();
      this.report(IDLE);
    }
    if (!options.oneTurn) this.afterthought.turnEnded(turn, !this.turn);
    return turn.result(problem);
  }
}
