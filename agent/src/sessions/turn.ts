import { setMaxListeners } from "node:events";
import { type Answer, type Ask, type PermissionMode, type Problem, toProblem, type Usage } from "@wavedeck/protocol";
import type { Editor, LiveRows, Overtaken, Turn } from "../engine/engine.ts";
import type { Plugin } from "../extensions/plugins/plugin.ts";
import type { Lease } from "../extensions/servers/lease.ts";
import type { Access, Policy } from "../permissions/types.ts";
import type { Settings } from "../settings/settings.ts";
import type { Target } from "../settings/types.ts";
import type { ToolResult } from "../tools/tool.ts";
import type { Workbench } from "../tools/workbench.ts";
import { type Context, extendContext } from "../transcripts/context.ts";
import { type Entry, stampNow } from "../transcripts/entries.ts";
import { textOf } from "../transcripts/reply.ts";
import { addUsage, noUsage } from "../transcripts/state.ts";
import { closeTurn, STOPPED } from "./closing.ts";
import { Intake, type Work } from "./intake.ts";
import { policyOf } from "./policy.ts";
import type { Session } from "./session.ts";

export interface TurnResult {
  /** The model's last words. */
  text: string;
  usage: Usage;
  problem?: Problem;
}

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
  readonly intake: Intake;
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private text = "";
  private usage = noUsage;
  private closed = false;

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
    this.intake = new Intake(this, session);
    // Every call that runs side by side listens.
    setMaxListeners(0, this.signal);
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

  result(problem: Problem | undefined): TurnResult {
    return { text: this.text, usage: this.usage, problem };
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
      : (await this.session.recorder()).track(this, access, run);
  }

  editor(): Editor | undefined {
    return this.session.options.editorFor?.(this.cwd);
  }

  fastTarget(): Target {
    return this.settings.fastTarget(this.session.transcript.state.model);
  }

  policy(): Policy {
    return policyOf(this.session, this);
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
    return this.intake.steering.length > 0;
  }

  takeSteering(): Promise<void> {
    return this.intake.takeSteering();
  }
}
