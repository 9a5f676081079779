import { existsSync } from "node:fs";
import type { Answer, Ask, ItemPage, Job, ModelRef, SessionState, SessionSummary } from "@wavedeck/protocol";
import { agentOf, limits, ProblemError } from "@wavedeck/protocol";
import type { Editor } from "../engine/engine.ts";
import type { AgentHost } from "../engine/hosted/host.ts";
import type { Plugin } from "../extensions/plugins/plugin.ts";
import { Lease } from "../extensions/servers/lease.ts";
import { followPolicy } from "../organisation/follow.ts";
import { agentNamed } from "../settings/agents.ts";
import { Settings } from "../settings/settings.ts";
import type { Overrides } from "../settings/types.ts";
import { realFolder } from "../system/folder.ts";
import { deckPath } from "../system/paths.ts";
import { Workbench } from "../tools/workbench.ts";
import type { Entry, SavedState } from "../transcripts/entries.ts";
import type { Transcript } from "../transcripts/transcript.ts";
import { Asks } from "./asks.ts";
import type { Recorder } from "./changes/recorder.ts";
import { Feed } from "./feed.ts";
import type { Deliver } from "./outbox.ts";
import { PluginLoader } from "./plugins.ts";
import { Runner } from "./runner.ts";
import { fireBetweenTurns } from "./session-hooks.ts";
import { standingOf, stateOf } from "./state.ts";

const PAGE_ROWS = 36;

const PRELOAD_AFTER_MS = 200;

/** How often a session that somebody watches looks for another process's writes. */
const FOLLOW_INTERVAL_MS = 1000;

export interface SessionOptions {
  overrides?: Overrides;
  /** Answers in place of a user at a view. Such a session also leaves the messages queued in a view alone. */
  answerer?(ask: Ask): Answer | Promise<Answer>;
  /** The process ends with the turn, so nothing is begun for afterwards. */
  oneTurn?: boolean;
  onChange?(summary: SessionSummary): void;
  editorFor?(cwd: string): Editor | undefined;
}

export type Choices = Pick<SavedState, "model" | "mode" | "agentMode">;

/** One conversation in this process: what it is set to, and the parts that last as long as it does. Its runner does the work. */
export class Session {
  readonly feed: Feed;
  readonly asks = new Asks(() => this.changed());
  readonly runner: Runner;
  readonly workbench: Workbench;
  readonly servers = new Lease();
  /** Read again at the start of each turn, and whenever a view could show something out of date. */
  settings: Settings;
  readonly pluginLoader: PluginLoader;
  /** Whether the SessionStart hooks have run in this process. */
  greeted = false;
  /** Made by the first turn that another agent runs. */
  agentHost?: AgentHost;
  readonly overrides: Overrides;
  private readonly leavePolicy: () => void;
  readonly outputFolder: string;
  jobs: Job[] = [];
  private loadedRecorder?: Recorder;
  private follower?: NodeJS.Timeout;
  private announced = "";
  private ended = false;

  constructor(
    readonly transcript: Transcript,
    readonly options: SessionOptions = {},
  ) {
    this.overrides = { ...options.overrides };
    this.settings = new Settings(this.cwd, this.overrides);
    this.leavePolicy = followPolicy(() => this.settings);
    this.outputFolder = deckPath("outputs", transcript.id);
    this.feed = new Feed(
      () => this.state(),
      () => this.page(),
    );
    this.runner = new Runner(this);
    this.pluginLoader = new PluginLoader(this);
    this.workbench = new Workbench({
      outputFolder: this.outputFolder,
      onJobs: (jobs) => {
        this.jobs = jobs;
        this.changed();
      },
    });
    transcript.onEntry = (entry) => {
      this.runner.recorded(entry);
      this.feed.recorded(entry);
      this.changed();
    };
  }

  get id(): string {
    return this.transcript.id;
  }

  get cwd(): string {
    return this.transcript.cwd;
  }

  /** Complete once `pluginLoader.ready` has settled, as it has for every view and turn. */
  get plugins(): readonly Plugin[] {
    return this.pluginLoader.plugins;
  }

  /** Another agent runs its own, which may be the very same ones. */
  get runsHooks(): boolean {
    const model = this.settings.runner(this.transcript.state.model);
    return !model || !agentOf(model);
  }

  async attach(deliver: Deliver): Promise<ReturnType<Feed["attach"]>> {
    await Promise.all([this.runner.catchUp(), this.pluginLoader.ready]);
    this.reloadSettings();
    this.follower ??= setInterval(() => {
      if (this.feed.watched) void this.runner.catchUp();
      else this.stopFollowing();
    }, FOLLOW_INTERVAL_MS).unref();
    // Whoever opens a session will soon send to it, and should not then wait for code to load.
    setTimeout(() => void import("./turn.ts"), PRELOAD_AFTER_MS).unref();
    return this.feed.attach(deliver);
  }

  page(count = PAGE_ROWS, cursor?: string): ItemPage {
    return this.transcript.page(count, cursor);
  }

  async configure(choices: Choices): Promise<void> {
    const { model, mode, agentMode } = choices;
    this.reloadSettings();
    if (model) assertConnected(this.settings, model);
    const before = this.settings.runner(this.transcript.state.model);
    if (agentMode && !model) await this.agentHost?.conversationWith(before)?.setMode(agentMode);
    await this.runner.save(() => ({
      ...(model && { model }),
      ...(mode && { mode }),
      // One agent's mode means nothing to the next.
      ...((agentMode || (model && model.provider !== before?.provider)) && { agentMode }),
    }));
    // What the user picks now beats what the program was started with.
    if (model) Object.assign(this.overrides, { model: undefined, provider: undefined });
    if (mode) this.overrides.permissionMode = undefined;
    this.reloadSettings();
    await this.asks.reconsider();
  }

  async rename(typed: string): Promise<void> {
    const title = this.settings.secrets.mask(typed).replace(/\s+/g, " ").trim();
    if (!title || title.length > limits.title)
      throw new ProblemError("invalid", `A title has 1 to ${limits.title} characters.`);
    await this.runner.save(() => ({ title }));
    this.changed();
  }

  async move(folder: string): Promise<void> {
    const [old_cwd, cwd] = [this.cwd, realFolder(folder)];
    await this.runner.save(({ worktree }) => {
      this.assertIdle();
      // A worktree that is still there stays the session's, or deleting the session would leave it behind.
      if (worktree && existsSync(worktree.path))
        throw new ProblemError("invalid", `This session works in the worktree ${worktree.path}.`);
      return { cwd, worktree: undefined, setup: undefined };
    });
    this.reloadSettings();
    fireBetweenTurns(this, "CwdChanged", { old_cwd, new_cwd: cwd }).catch(() => {});
  }

  /** Appends an entry whether or not a turn is running. A session that is not stored stays so. */
  record(entry: Entry): Promise<void> {
    const { runner, transcript } = this;
    return runner.exclusively(async () => {
      if (transcript.stored) await transcript.append(entry);
    });
  }

  /** For the user's own operations on the session's files, which the IDE saves before and reloads after. */
  betweenTurns<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return this.runner.exclusively(async () => {
      this.assertIdle();
      const editor = this.options.editorFor?.(this.cwd);
      await editor?.save();
      try {
        return await task(this.runner.stopSignal);
      } finally {
        for (const folder of [this.cwd, this.transcript.state.worktree?.checkout])
          if (folder) editor?.refresh(folder).catch(() => {});
      }
    });
  }

  async recorder(): Promise<Recorder> {
    const { Recorder } = await import("./changes/recorder.ts");
    this.loadedRecorder ??= new Recorder();
    return this.loadedRecorder;
  }

  reloadSettings(): void {
    this.settings = new Settings(this.cwd, this.overrides);
    this.pluginLoader.review();
    this.changed();
  }

  state(): SessionState {
    return stateOf(this);
  }

  changed(): void {
    this.feed.publish();
    if (!this.runner.busy) this.servers.rest({ cwd: this.cwd, settings: this.settings, plugins: this.plugins });
    const { id, cwd, transcript } = this;
    const news = { cwd, title: transcript.state.title, worktree: transcript.state.worktree, ...standingOf(this) };
    if (!transcript.stored || this.announced === JSON.stringify(news)) return;
    this.announced = JSON.stringify(news);
    this.options.onChange?.({ id, ...news, createdAt: transcript.header.at, updatedAt: transcript.updatedAt });
  }

  /** Ends the turn and every process that the session started. */
  async dispose(): Promise<void> {
    const { ended } = this;
    this.ended = true;
    this.stopFollowing();
    this.leavePolicy();
    this.pluginLoader.dispose();
    await this.runner.stop();
    if (this.runner.result && !ended && this.runsHooks)
      await fireBetweenTurns(this, "SessionEnd", { end_source: "exit", reason: "other" }).catch(() => {});
    await Promise.all([this.workbench.dispose(), this.agentHost?.end(), this.servers.end()]);
    const { stored, state } = this.transcript;
    const unused = !stored && (state.worktree ?? state.hookFolder);
    if (unused) await (await import("./worktrees/create.ts")).discardUnused(this.id, unused);
  }

  private assertIdle(): void {
    if (this.runner.busy) throw new ProblemError("busy", "Stop the turn first.");
  }

  private stopFollowing(): void {
    clearInterval(this.follower);
    this.follower = undefined;
  }
}

export function assertConnected(settings: Settings, { provider }: ModelRef): void {
  const agent = agentOf({ provider });
  if (agent) agentNamed(settings, agent);
  else if (!settings.connections.some(({ id }) => id === provider)) {
    throw new ProblemError("noModel", `The provider "${provider}" is not connected.`);
  }
}
