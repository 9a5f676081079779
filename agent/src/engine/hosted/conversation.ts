import type * as acp from "@agentclientprotocol/sdk";
import { AGENTS_OWN_MODEL, type AgentOffers, ProblemError, toProblem } from "@wavedeck/protocol";
import type { Secrets } from "../../system/secrets.ts";
import { atMost } from "../../system/waiting.ts";
import type { Launch } from "./launch.ts";
import { rememberedOffers, rememberOffers } from "./offers.ts";
import { AgentProgram } from "./program.ts";
import { type Selector, selectorsIn } from "./selectors.ts";

const TURN_SILENCE_SECONDS = 600;
const STOP_GRACE_MS = 2000;
const COMMANDS_WAIT_MS = 1500;

/** Takes what the agent says and asks during one prompt. */
export interface Audience {
  update(update: acp.SessionUpdate): void;
  permission(request: acp.RequestPermissionRequest, signal: AbortSignal): Promise<acp.RequestPermissionOutcome>;
  /** The agent has a reason to be silent. */
  readonly waiting: boolean;
}

/** One session of an agent's, in a process of its own. */
export class Conversation {
  readonly program: AgentProgram;
  id = "";
  /** False while the session is new and empty. */
  remembers = false;
  offers: AgentOffers = { modes: [], models: [], commands: [] };
  mode?: Selector;
  context?: { tokens: number; limit: number };
  private model?: Selector;
  private initial: { mode?: string; model?: string } = {};
  private commands?: AgentOffers["commands"];
  private readonly commandsCame = Promise.withResolvers<void>();
  private audience?: Audience;

  constructor(
    launch: Launch,
    secrets: Secrets,
    private readonly onChange: () => void = () => {},
  ) {
    this.program = new AgentProgram(launch, secrets, {
      update: ({ sessionId, update }) => (!this.id || sessionId === this.id) && this.take(update),
      permission: async (request, signal) => ({
        outcome: (await this.audience?.permission(request, signal)) ?? { outcome: "cancelled" },
      }),
    });
  }

  /** Takes up the earlier session if the agent can, and otherwise begins one. Returns why it could not, if it tried. */
  async open(earlier?: string): Promise<string | undefined> {
    const { program } = this;
    await program.initialize();
    let refusal: string | undefined;
    if (earlier) {
      try {
        if (await this.takeUp(earlier)) return undefined;
      } catch (error) {
        const { code, message } = toProblem(error);
        if (!program.alive || code === "agentSignedOut") throw error;
        refusal = message;
      }
    }
    const created = await program.request("session/new", { cwd: program.launch.cwd, mcpServers: [] });
    if (typeof created.sessionId !== "string") throw program.fail("agentFailed", "began a session that has no id");
    this.opened(created.sessionId, created);
    return refusal;
  }

  setMode(id: string): Promise<void> {
    return this.select("mode", id);
  }

  async setModel(wanted: string): Promise<void> {
    const id = wanted === AGENTS_OWN_MODEL ? this.initial.model : wanted;
    if (id !== undefined) await this.select("model", id);
  }

  /** An agent that does not obey `stop` in time is ended. */
  async prompt(prompt: acp.ContentBlock[], audience: Audience, stop: AbortSignal): Promise<acp.StopReason> {
    const { program, id: sessionId } = this;
    let grace: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      program.cancel(sessionId);
      grace = setTimeout(() => void program.end(), STOP_GRACE_MS);
    };
    stop.addEventListener("abort", cancel);
    this.audience = audience;
    this.remembers = true;
    try {
      const patience = { seconds: TURN_SILENCE_SECONDS, excused: () => audience.waiting };
      return (await program.request("session/prompt", { sessionId, prompt }, patience)).stopReason ?? "end_turn";
    } finally {
      this.audience = undefined;
      stop.removeEventListener("abort", cancel);
      clearTimeout(grace);
    }
  }

  /** Commands come in a message of their own, some time after the session opens, or never. */
  awaitCommands(): Promise<void> {
    return atMost(COMMANDS_WAIT_MS, this.commandsCame.promise);
  }

  private async takeUp(sessionId: string): Promise<boolean> {
    const { program } = this;
    const { loadSession, sessionCapabilities } = program.capabilities;
    // Resuming spares the replay, which our transcript makes needless.
    const method = sessionCapabilities?.resume ? "session/resume" : loadSession && "session/load";
    if (!method) return false;
    const answer = await program.request(method, { sessionId, cwd: program.launch.cwd, mcpServers: [] });
    this.remembers = true;
    this.opened(sessionId, answer);
    return true;
  }

  private opened(id: string, answer: object): void {
    this.id = id;
    this.takeSelectors(answer);
    // An earlier session is in the mode that it was left in, which says nothing of how a new one starts.
    const mode = this.remembers ? rememberedOffers(this.program.launch.agent.id)?.mode : this.mode?.current;
    this.initial = { mode, model: this.model?.current };
    this.offersChanged();
  }

  private take(update: acp.SessionUpdate): void {
    switch (update.sessionUpdate) {
      case "available_commands_update":
        this.commands = update.availableCommands.map(({ name, description }) => ({ name, description }));
        this.commandsCame.resolve();
        this.offersChanged();
        break;
      case "config_option_update":
        this.takeSelectors(update);
        this.offersChanged();
        break;
      case "current_mode_update":
        if (this.mode) this.mode.current = update.currentModeId;
        this.onChange();
        break;
      case "usage_update":
        this.context = { tokens: update.used, limit: update.size };
        this.onChange();
        break;
      default:
        this.audience?.update(update);
    }
  }

  private takeSelectors(answer: object): void {
    const { mode = this.mode, model = this.model } = selectorsIn(answer);
    Object.assign(this, { mode, model });
  }

  private async select(kind: "mode" | "model", id: string): Promise<void> {
    const { program, id: sessionId, [kind]: selector } = this;
    if (selector?.current === id) return;
    if (!selector?.choices.some((choice) => choice.id === id)) {
      const ids = selector?.choices.slice(0, 30).map((choice) => choice.id);
      const offered = ids ? `It offers: ${ids.join(", ")}.` : `It offers no choice of ${kind}s.`;
      throw new ProblemError("invalid", `${program.launch.agent.name} has no ${kind} "${id}". ${offered}`);
    }
    const { configId } = selector;
    const answer = await (configId
      ? program.request("session/set_config_option", { sessionId, configId, value: id })
      : kind === "mode"
        ? program.request("session/set_mode", { sessionId, modeId: id })
        : program.request("session/set_model", { sessionId, modelId: id }));
    selector.current = id;
    this.takeSelectors(answer);
    this.offersChanged();
  }

  private offersChanged(): void {
    if (!this.id) return;
    const { id } = this.program.launch.agent;
    const commands = this.commands ?? rememberedOffers(id)?.commands ?? [];
    this.offers = {
      modes: this.mode?.choices ?? [],
      mode: this.initial.mode,
      models: this.model?.choices ?? [],
      commands,
    };
    rememberOffers(id, this.offers);
    this.onChange();
  }
}
