import type * as acp from "@agentclientprotocol/sdk";
import { AGENTS_OWN_MODEL, type AgentOffers, ProblemError, toProblem } from "@wavedeck/protocol";
import type { Secrets } from "../../system/secrets.ts";
import { rememberedOffers, rememberOffers } from "./offers.ts";
import { AgentProgram, type Launch } from "./program.ts";
import { type Selector, selectorsIn } from "./selectors.ts";

const TURN_SILENCE_SECONDS = 600;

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
  offers: AgentOffers = { modes: [], models: [], commands: [] };
  mode?: Selector;
  context?: { tokens: number; limit: number };
  private model?: Selector;
  private initial: { mode?: string; model?: string } = {};
  private commands?: AgentOffers["commands"];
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

  async prompt(prompt: acp.ContentBlock[], audience: Audience): Promise<acp.StopReason> {
    this.audience = audience;
    try {
      const patience = { seconds: TURN_SILENCE_SECONDS, excused: () => audience.waiting };
      return (await this.program.request("session/prompt", { sessionId: this.id, prompt }, patience)).stopReason;
    } finally {
      this.audience = undefined;
    }
  }

  private async takeUp(sessionId: string): Promise<boolean> {
    const { program } = this;
    const { loadSession, sessionCapabilities } = program.capabilities;
    // Resuming spares the replay, which our transcript makes needless.
    const method = sessionCapabilities?.resume ? "session/resume" : loadSession && "session/load";
    if (!method) return false;
    this.opened(sessionId, await program.request(method, { sessionId, cwd: program.launch.cwd, mcpServers: [] }));
    return true;
  }

  private opened(id: string, answer: object): void {
    this.id = id;
    this.takeSelectors(answer);
    this.initial = { mode: this.mode?.current, model: this.model?.current };
    this.offersChanged();
  }

  private take(update: acp.SessionUpdate): void {
    switch (update.sessionUpdate) {
      case "available_commands_update":
        this.commands = update.availableCommands.map(({ name, description }) => ({ name, description }));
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
    // Commands come in a message of their own, some time later.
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
