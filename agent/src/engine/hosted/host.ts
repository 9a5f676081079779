import { mkdirSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { StopReason } from "@agentclientprotocol/sdk";
import { type AgentOffers, agentOf, type ModelRef, ProblemError } from "@wavedeck/protocol";
import type { Settings } from "../../settings/settings.ts";
import { PRIVATE_FOLDER } from "../../system/files.ts";
import { deckPath } from "../../system/paths.ts";
import { unlessAborted } from "../../system/waiting.ts";
import { type SavedState, stampNow } from "../../transcripts/entries.ts";
import { saveEditors } from "../editor-sync.ts";
import type { Checkpoint, Engine, Turn } from "../engine.ts";
import { Conversation } from "./conversation.ts";
import { type Launch, launchOf } from "./launch.ts";
import { rememberedOffers } from "./offers.ts";
import { imposedMode } from "./permission.ts";
import { promptFor } from "./prompt.ts";
import { Scribe } from "./scribe.ts";

const IDLE_SECONDS = 300;

type Kept = Pick<SavedState, "agentLink" | "agentMode" | "begunCalls">;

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

/** Starts an agent in an empty folder, to see that it is signed in and what it offers. */
export async function tryAgent(settings: Settings, id: string, signal: AbortSignal): Promise<AgentOffers> {
  const cwd = deckPath("agents", "empty");
  mkdirSync(cwd, { recursive: true, mode: PRIVATE_FOLDER });
  const conversation = new Conversation(launchOf(settings, id, cwd), settings.secrets);
  try {
    await unlessAborted(signal, conversation.open());
    await conversation.awaitCommands();
  } finally {
    await conversation.program.end();
  }
  return conversation.offers;
}

/** Runs a session's turns on another agent, whose process it keeps from one turn to the next. */
export class AgentHost {
  private conversation?: Conversation;
  /** The last entry that its process was sent. */
  private sent?: string;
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
    const { agentLink, agentMode } = this.keeper.state();
    // After a rewind or /clear the agent knows more than the conversation holds, and cannot be made to forget.
    const valid =
      agentLink?.agent === launch.agent.id &&
      agentLink.cwd === turn.cwd &&
      turn.context.entries.some(({ id }) => id === agentLink.sent);
    const link = valid ? agentLink : undefined;
    let { conversation } = this;
    // Another process of ours may have run turns since, and the settings may have changed.
    const current = link && link.sent === this.sent && isDeepStrictEqual(conversation?.program.launch, launch);
    if (!conversation?.program.alive || !current) {
      await this.end();
      turn.signal.throwIfAborted();
      conversation = new Conversation(launch, turn.settings.secrets, this.keeper.changed);
      this.conversation = conversation;
      const refusal = await conversation.open(link?.sessionId);
      if (refusal && link?.holds)
        await turn.record({ type: "notice", ...stampNow(), problem: { code: "agentForgot", message: refusal } });
    }
    await conversation.setModel(model.model);
    // Our other modes work through the answers that it gets, but planning needs its help.
    if (imposedMode(turn.settings) === "plan") await conversation.setMode("plan");
    // The mode may be one that an update dropped, or that of the agent which was the default before.
    else if (agentMode && conversation.offers.modes.some(({ id }) => id === agentMode))
      await conversation.setMode(agentMode);
    return conversation;
  }

  private async converse(
    turn: Turn,
    conversation: Conversation,
    model: ModelRef,
    checkpoint: Checkpoint,
  ): Promise<void> {
    const { keeper } = this;
    const { program, id: sessionId, offers } = conversation;
    const { agent, cwd } = program.launch;
    const earlier = conversation.remembers ? keeper.state().agentLink : undefined;
    const takesImages = program.capabilities.promptCapabilities?.image ?? false;
    const addressee = { provider: model.provider, link: earlier, commands: offers.commands, takesImages };
    const { blocks, last, history } = promptFor(turn.context, addressee);
    const link = { agent: agent.id, sessionId, cwd, sent: last, holds: earlier?.holds };
    const scribe = new Scribe(turn, {
      agent: agent.name,
      origin: { ...model, api: "openai-chat" },
      checkpoint,
      saveBegun: (begunCalls) => keeper.save({ begunCalls }),
      onCommand: () => program.offspring.follow(),
      onFailure: () => void program.end(),
    });
    turn.signal.throwIfAborted();
    this.sent = last;
    const modeBefore = conversation.mode?.current;
    let reason: StopReason | undefined;
    try {
      [reason] = await Promise.all([
        conversation.prompt(blocks, scribe, turn.signal),
        keeper.save({ agentLink: link }),
      ]);
    } finally {
      // Nothing may go on writing files after the last checkpoint.
      if (!reason) await this.end();
      await scribe.finish(reason !== undefined && !turn.signal.aborted);
      const mode = conversation.mode?.current;
      if (mode !== modeBefore && keeper.runsOn(model)) await keeper.save({ agentMode: mode });
    }
    const unanswered = reason === "cancelled" && turn.context.entries.at(-1)?.id === last;
    // The protocol has an agent drop a prompt that it refused. The history must go again, but the message alone need not.
    const lacking = unanswered || history === "postponed" || (history && reason === "refusal");
    if (!lacking) await keeper.save({ agentLink: { ...link, holds: last } });
    if (!turn.signal.aborted) assertFinished(reason, agent.name);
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
