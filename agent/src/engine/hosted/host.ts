import { mkdirSync } from "node:fs";
import type { ContentBlock, StopReason } from "@agentclientprotocol/sdk";
import { type AgentOffers, agentOf, type ModelRef, ProblemError } from "@wavedeck/protocol";
import { agentNamed } from "../../settings/agents.ts";
import { programOf } from "../../settings/installed-agents.ts";
import type { Settings } from "../../settings/settings.ts";
import { unlessAborted } from "../../system/abort.ts";
import { PRIVATE_FOLDER } from "../../system/files.ts";
import { deckPath } from "../../system/paths.ts";
import { type EntryOf, type SavedState, stampNow } from "../../transcripts/entries.ts";
import { saveEditors } from "../editor-sync.ts";
import type { Checkpoint, Engine, Turn } from "../engine.ts";
import { Conversation } from "./conversation.ts";
import { rememberedOffers } from "./offers.ts";
import { imposedMode } from "./permission.ts";
import { environmentOf, type Launch } from "./program.ts";
import { historyBlocks, messageBlocks, missed } from "./prompt.ts";
import { Scribe } from "./scribe.ts";

const IDLE_SECONDS = 300;
/** How long an agent may take to obey Stop before it is ended. */
const STOP_GRACE_MS = 2000;

type Kept = Pick<SavedState, "agentLink" | "agentMode">;

/** What a session lends to an engine that has a life between turns, and tools that we do not run. */
export interface Keeper {
  state(): Kept;
  /** Only during a turn. */
  save(change: Kept): Promise<void>;
  /** The user may pick another while a turn runs. */
  runsOn(model: ModelRef): boolean;
  changed(): void;
  watchFiles(turn: Turn, author: string): Promise<Checkpoint>;
}

function launchOf(settings: Settings, id: string, cwd: string): Launch {
  const agent = agentNamed(settings, id);
  const managed = settings.resolver.entries.filter(({ layer }) => layer === "managed").map(({ key }) => key);
  if (managed.includes("permissions.deny") && !managed.includes(`agents.${id}`)) {
    throw new ProblemError(
      "settings",
      `Your organisation's deny rules would not bind ${agent.name}, which runs its own tools. It runs only if the managed settings list it under "agents".`,
    );
  }
  const program = programOf(agent, settings);
  if (program) return { agent, program, cwd, env: environmentOf(agent, settings) };
  throw new ProblemError(
    "agentMissing",
    `${agent.name} needs the program ${agent.command}, which was not found. Install it, or give its path as agents.${id}.command in the settings.`,
  );
}

/** Starts an agent in an empty folder, to see that it is signed in and what it offers. */
export async function tryAgent(settings: Settings, id: string, signal: AbortSignal): Promise<AgentOffers> {
  const cwd = deckPath("agents", "empty");
  mkdirSync(cwd, { recursive: true, mode: PRIVATE_FOLDER });
  const conversation = new Conversation(launchOf(settings, id, cwd), settings.secrets);
  try {
    await unlessAborted(signal, conversation.open());
  } finally {
    await conversation.program.end();
  }
  return conversation.offers;
}

/** Runs a session's turns on another agent, whose process it keeps from one turn to the next. */
export class AgentHost {
  private conversation?: Conversation;
  /** What the process was started as, and the last message that it took. */
  private holds?: { launch: string; upTo?: string };
  private idle?: NodeJS.Timeout;
  private ending: Promise<unknown> = Promise.resolve();

  constructor(private readonly keeper: Keeper) {}

  /** Throws if the agent is not installed. */
  engine(settings: Settings, model: ModelRef, cwd: string): Engine {
    const launch = launchOf(settings, agentOf(model) ?? "", cwd);
    const offers = this.conversationWith(model)?.offers ?? rememberedOffers(launch.agent.id);
    return {
      run: (turn) => this.run(turn, launch, model),
      ownsCommand: (name) => offers?.commands.some((command) => command.name === name) ?? false,
    };
  }

  conversationWith(model: ModelRef | null): Conversation | undefined {
    const { conversation } = this;
    const ready = conversation?.id && conversation.program.alive;
    return ready && conversation.program.launch.agent.id === agentOf(model) ? conversation : undefined;
  }

  async end(): Promise<void> {
    clearTimeout(this.idle);
    this.ending = Promise.all([this.ending, this.conversation?.program.end()]);
    this.conversation = undefined;
    await this.ending;
  }

  private async run(turn: Turn, launch: Launch, model: ModelRef): Promise<void> {
    clearTimeout(this.idle);
    try {
      await saveEditors(turn, "command");
      const [conversation, checkpoint] = await unlessAborted(
        turn.signal,
        Promise.all([this.ready(turn, launch, model), this.keeper.watchFiles(turn, launch.agent.name)]),
      );
      await this.converse(turn, conversation, model, checkpoint);
    } catch (error) {
      // A new process finds the login, the update or the settings that the user has seen to meanwhile.
      await this.end();
      throw error;
    }
    const seconds = launch.agent.idleSeconds ?? IDLE_SECONDS;
    this.idle = setTimeout(() => void this.end(), seconds * 1000).unref();
    turn.signal.throwIfAborted();
  }

  private async ready(turn: Turn, launch: Launch, model: ModelRef): Promise<Conversation> {
    const { agentLink: link, agentMode } = this.keeper.state();
    // After a rewind or /clear the agent knows more than the conversation holds, and cannot be made to forget.
    const valid =
      link?.agent === launch.agent.id &&
      link.cwd === turn.cwd &&
      turn.context.entries.some(({ id }) => id === link.upTo);
    const started = JSON.stringify(launch);
    let conversation = this.conversation;
    if (!conversation?.program.alive || !valid || this.holds?.launch !== started || this.holds.upTo !== link.upTo) {
      await this.end();
      turn.signal.throwIfAborted();
      conversation = new Conversation(launch, turn.settings.secrets, this.keeper.changed);
      this.conversation = conversation;
      const refusal = await conversation.open(valid ? link.sessionId : undefined);
      this.holds = { launch: started, upTo: valid && conversation.id === link.sessionId ? link.upTo : undefined };
      if (refusal)
        await turn.record({ type: "notice", ...stampNow(), problem: { code: "agentForgot", message: refusal } });
    }
    await conversation.setModel(model.model);
    // Our other modes work through the answers that it gets, but planning needs its help.
    const mode = imposedMode(turn.settings) === "plan" ? "plan" : agentMode;
    if (mode) await conversation.setMode(mode);
    return conversation;
  }

  private async converse(
    turn: Turn,
    conversation: Conversation,
    model: ModelRef,
    checkpoint: Checkpoint,
  ): Promise<void> {
    const { program, id: sessionId } = conversation;
    const { agent, cwd } = program.launch;
    const { blocks, upTo } = this.promptFor(turn, conversation, model);
    const taken = async (): Promise<void> => {
      if (!upTo || !this.holds || this.holds.upTo === upTo) return;
      this.holds.upTo = upTo;
      await this.keeper.save({ agentLink: { agent: agent.id, sessionId, cwd, upTo } });
    };
    const scribe = new Scribe(turn, {
      agent: agent.name,
      origin: { ...model, api: "openai-chat" },
      checkpoint,
      onHeard: taken,
      onFailure: () => void program.end(),
    });
    let grace: NodeJS.Timeout | undefined;
    const stop = (): void => {
      program.cancel(sessionId);
      grace = setTimeout(() => void program.end(), STOP_GRACE_MS);
    };
    turn.signal.throwIfAborted();
    turn.signal.addEventListener("abort", stop);
    const modeBefore = conversation.mode?.current;
    let reason: StopReason;
    let answered = false;
    try {
      reason = await conversation.prompt(blocks, scribe);
      answered = true;
    } finally {
      turn.signal.removeEventListener("abort", stop);
      clearTimeout(grace);
      // Nothing may go on writing files after the last checkpoint.
      if (!answered) await this.end();
      await scribe.finish(answered && !turn.signal.aborted);
      const mode = conversation.mode?.current;
      if (mode !== modeBefore && this.keeper.runsOn(model)) await this.keeper.save({ agentMode: mode });
    }
    if (turn.signal.aborted) return;
    // The protocol has an agent drop a prompt that it refused.
    if (reason !== "refusal") await taken();
    assertFinished(reason, agent.name);
  }

  private promptFor(
    turn: Turn,
    conversation: Conversation,
    model: ModelRef,
  ): { blocks: ContentBlock[]; upTo?: string } {
    const news = missed(turn.context, model.provider, this.holds?.upTo);
    const message = news.entries.findLast((entry) => entry.type === "user") as EntryOf<"user">;
    const history = historyBlocks({ ...news, entries: news.entries.filter((entry) => entry !== message) });
    const blocks = messageBlocks(message, conversation.program.capabilities.promptCapabilities?.image ?? false);
    const upTo = news.entries.at(-1)?.id;
    const [, name] = /^\/(\S+)/.exec(message.prompt.text) ?? [];
    if (!conversation.offers.commands.some((command) => command.name === name)) {
      return { blocks: [...history, ...blocks], upTo };
    }
    // An agent sees a command only at the very start, so the history waits for the next message.
    return { blocks: [...blocks.slice(-1), ...blocks.slice(0, -1)], upTo: history.length > 0 ? undefined : upTo };
  }
}

function assertFinished(reason: StopReason, name: string): void {
  if (reason === "max_tokens")
    throw new ProblemError("outputLimit", `${name} reached its token limit. Ask it to continue.`);
  if (reason === "max_turn_requests")
    throw new ProblemError("outputLimit", `${name} reached its limit of steps in one turn. Ask it to continue.`);
  if (reason === "refusal") throw new ProblemError("refusal", `${name} declined to answer.`);
  if (reason === "cancelled") throw new ProblemError("stopped", `${name} cancelled the turn.`);
}
