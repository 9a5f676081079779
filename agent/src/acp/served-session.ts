import { isDeepStrictEqual } from "node:util";
import type * as acp from "@agentclientprotocol/sdk";
import { type Item, ProblemError, type SessionEvent, type SessionState } from "@wavedeck/protocol";
import { isWarning, runTurn } from "../sessions/headless.ts";
import { asksForHelp, offeredCommands } from "../sessions/help.ts";
import { Session } from "../sessions/session.ts";
import { settingsWarnings } from "../sessions/settings-problems.ts";
import { serial } from "../system/serial.ts";
import type { Transcript } from "../transcripts/transcript.ts";
import { Buffers } from "./buffers.ts";
import { choicesFor, configOptions, modeState } from "./choices.ts";
import type { Client, SessionClient } from "./client.ts";
import { toMcpServers, toPrompt } from "./input.ts";
import { Questions } from "./questions.ts";
import { RowUpdates } from "./row-updates.ts";

const REPLAY_ROWS = 500;

const stopReasons: Partial<Record<ProblemError["code"], acp.StopReason>> = {
  stopped: "cancelled",
  outputLimit: "max_tokens",
  looping: "max_turn_requests",
  refusal: "refusal",
};

/** One of our sessions, as an editor drives it. */
export class ServedSession {
  private readonly session: Session;
  private readonly rows: RowUpdates;
  private readonly buffers: Buffers;
  private readonly questions: Questions;
  private readonly inOrder = serial();
  private readonly warned = new Set<string>();
  private offered?: acp.AvailableCommand[];
  private cancelling = new AbortController();
  private written: Promise<void> = Promise.resolve();

  private constructor(
    transcript: Transcript,
    servers: acp.McpServer[],
    private readonly client: SessionClient,
  ) {
    this.rows = new RowUpdates(transcript.cwd, (update) => this.send(update));
    this.buffers = new Buffers(client);
    this.questions = new Questions(client);
    this.session = new Session(transcript, {
      overrides: { mcpServers: toMcpServers(servers), ownEngine: true },
      answerer: (ask) => this.questions.ask(ask, this.rows.toolCall(ask.id)),
      editorFor: () => this.buffers,
    });
  }

  static async open(transcript: Transcript, servers: acp.McpServer[], client: Client): Promise<ServedSession> {
    const served = new ServedSession(transcript, servers, { ...client, sessionId: transcript.id });
    try {
      // A stored session can be read with no model. A new one says now that there is none.
      if (transcript.stored) await served.session.runner.catchUp();
      else served.session.settings.target();
    } catch (error) {
      await served.dispose();
      throw error;
    }
    return served;
  }

  /** The answer to the request that opened the session. Updates follow it, once the editor knows the session. */
  greet(): acp.LoadSessionResponse {
    setTimeout(() => {
      this.offerCommands().catch(() => {});
      this.session.feed.listen((event) => this.show(event));
    });
    const { settings } = this.session;
    const state = this.session.state();
    return { modes: modeState(state), configOptions: configOptions(state, settings) };
  }

  /** A turn may have written a command, or reloaded the plugins. */
  private async offerCommands(): Promise<void> {
    const availableCommands = (await offeredCommands(this.session)).map(({ hint, ...command }) => ({
      ...command,
      ...(hint && { input: { hint } }),
    }));
    if (isDeepStrictEqual(availableCommands, this.offered)) return;
    this.offered = availableCommands;
    this.send({ sessionUpdate: "available_commands_update", availableCommands });
  }

  async replay(): Promise<void> {
    const pages: Item[][] = [];
    for (let cursor: string | undefined; pages.length === 0 || cursor;) {
      const { data, nextCursor } = this.session.page(REPLAY_ROWS, cursor);
      pages.unshift(data);
      cursor = nextCursor ?? undefined;
    }
    for (const page of pages) {
      for (const item of page) this.rows.replay(item);
      await this.written;
    }
  }

  /** Overlapping prompts take turns, and one cancellation ends them all. */
  prompt(blocks: acp.ContentBlock[], withdrawn: AbortSignal): Promise<acp.PromptResponse> {
    const { signal } = this.cancelling;
    const cancel = (): void => void this.cancel();
    withdrawn.addEventListener("abort", cancel);
    return this.inOrder(async (): Promise<acp.PromptResponse> => {
      if (signal.aborted) return { stopReason: "cancelled" };
      this.session.reloadSettings();
      for (const { message } of settingsWarnings(this.session.settings)) this.warnOnce(message);
      const prompt = toPrompt(blocks, this.session.settings.secrets);
      const { text, problem } = await this.buffers.during(() => runTurn(this.session, prompt));
      if (asksForHelp(prompt.text))
        this.send({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
      await this.offerCommands();
      await this.written;
      const stopReason = signal.aborted ? "cancelled" : problem ? stopReasons[problem.code] : "end_turn";
      if (stopReason) return { stopReason };
      throw new ProblemError(problem?.code ?? "internal", problem?.message ?? "");
    }).finally(() => withdrawn.removeEventListener("abort", cancel));
  }

  cancel(): Promise<void> {
    this.cancelling.abort();
    this.cancelling = new AbortController();
    return this.session.runner.stop();
  }

  async choose(id: string, value: string | boolean): Promise<acp.SetSessionConfigOptionResponse> {
    const { session } = this;
    await session.configure(choicesFor(id, value));
    return { configOptions: configOptions(session.state(), session.settings) };
  }

  dispose(): Promise<void> {
    this.cancelling.abort();
    return this.session.dispose();
  }

  private show(event: SessionEvent): void {
    if (event.type === "state") this.showState(event.patch);
    else this.rows.show(event);
    if (event.type === "item" && event.item.type === "notice" && isWarning(event.item.problem))
      this.warnOnce(event.item.problem.message);
    if (event.type === "item" && "status" in event.item && event.item.status !== "waiting")
      this.questions.withdraw(event.item.id);
  }

  private showState({ mode, model, title, context, retry }: Partial<SessionState>): void {
    const { session } = this;
    if (mode) this.send({ sessionUpdate: "current_mode_update", currentModeId: mode });
    if (mode || model) {
      const options = configOptions(session.state(), session.settings);
      this.send({ sessionUpdate: "config_option_update", configOptions: options });
    }
    if (title) this.send({ sessionUpdate: "session_info_update", title });
    if (context?.tokens) this.send({ sessionUpdate: "usage_update", used: context.tokens, size: context.limit });
    if (retry) this.warn(`${retry.problem.message} Retry ${retry.attempt} of ${retry.of}.`);
  }

  private warnOnce(message: string): void {
    if (!this.warned.has(message)) this.warn(message);
    this.warned.add(message);
  }

  private warn(text: string): void {
    this.send(
      this.client.capabilities.session?.notices
        ? { sessionUpdate: "notice", severity: "warning", title: text }
        : { sessionUpdate: "agent_thought_chunk", content: { type: "text", text: `${text}\n\n` } },
    );
  }

  private send(update: acp.SessionUpdate): void {
    const { peer, sessionId } = this.client;
    // An editor that has hung up ends the process.
    this.written = peer.notify("session/update", { sessionId, update }).catch(() => {});
  }
}
