import { setImmediate as nextTick } from "node:timers/promises";
import * as acp from "@agentclientprotocol/sdk";
import { type ProblemCode, ProblemError, toProblem } from "@wavedeck/protocol";
import { serverKeys } from "../../settings/server-keys.ts";
import { Child } from "../../system/child.ts";
import { isFields } from "../../system/json.ts";
import { LastWords } from "../../system/last-words.ts";
import { Offspring } from "../../system/offspring.ts";
import { Secrets } from "../../system/secrets.ts";
import { version } from "../../system/version.ts";
import type { Launch } from "./launch.ts";
import { wire } from "./wire.ts";

const START_SECONDS = 60;
const SHOWN_OUTPUT = 2000;
const AUTH_REQUIRED = -32000;

type Params = acp.AgentRequestParamsByMethod & { "session/set_model": { sessionId: string; modelId: string } };
type Answers = acp.AgentRequestResponsesByMethod & { "session/set_model": object };

export interface Listener {
  update(notification: acp.SessionNotification): void;
  permission(request: acp.RequestPermissionRequest, signal: AbortSignal): Promise<acp.RequestPermissionResponse>;
}

/** An agent's process and the connection to it. Whatever goes wrong with it becomes a problem that quotes its output. */
export class AgentProgram {
  capabilities: acp.AgentCapabilities = {};
  readonly offspring: Offspring;
  private heard = 0;
  private readonly child: Child;
  private readonly connection: acp.ClientConnection;
  private authMethods: acp.AuthMethod[] = [];
  private readonly output = new LastWords(SHOWN_OUTPUT);
  private failure?: ProblemError;

  constructor(
    readonly launch: Launch,
    private readonly secrets: Secrets,
    listener: Listener,
  ) {
    this.child = new Child(launch.program, launch.agent.args, launch);
    this.offspring = new Offspring(this.child.pid);
    const keep = (text: string): void => this.output.add(text);
    this.child.stderr.setEncoding("utf8").on("data", keep);
    const stream = wire(this.child.stdout, this.child.stdin, {
      message: () => this.heard++,
      junk: (line) => line && keep(`${line}\n`),
      broken: (cause) => this.fail("agentFailed", cause),
    });
    this.connection = acp
      .client({ name: "wavedeck" })
      .onNotification("session/update", ({ params }) => listener.update(params))
      .onRequest("session/request_permission", ({ params, signal }) => listener.permission(params, signal))
      .connect(stream);
    void this.child.ended.then(async (how) => {
      // Its last messages are still on their way through the connection.
      await nextTick();
      this.fail("agentFailed", how);
    });
  }

  get alive(): boolean {
    return this.failure === undefined;
  }

  async initialize(): Promise<void> {
    const { protocolVersion, agentCapabilities, authMethods } = await this.request("initialize", {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientInfo: { name: "wavedeck", title: "Wavedeck", version },
    });
    if (protocolVersion !== acp.PROTOCOL_VERSION) {
      throw this.fail("agentFailed", `speaks version ${protocolVersion} of the protocol, not ${acp.PROTOCOL_VERSION}`);
    }
    this.capabilities = agentCapabilities ?? {};
    this.authMethods = Array.isArray(authMethods) ? authMethods : [];
  }

  /** Ends the agent if it says nothing for `seconds` on end, not counting the time in which it is `excused`. */
  async request<M extends keyof Params>(
    method: M,
    params: Params[M],
    { seconds = START_SECONDS, excused = (): boolean => false } = {},
  ): Promise<Answers[M]> {
    const limit = this.launch.agent.silenceSeconds ?? seconds;
    // Counted in ticks, as the clock also runs while a laptop sleeps.
    const tick = Math.min(1, limit / 4);
    let [quiet, heard] = [0, this.heard];
    const watchdog = setInterval(() => {
      quiet = excused() || heard !== this.heard ? 0 : quiet + tick;
      heard = this.heard;
      if (quiet >= limit) this.fail("agentSilent", `said nothing for ${limit} s, and was ended`);
    }, tick * 1000);
    try {
      const answer = await this.connection.agent.request<unknown>(method, params);
      return (isFields(answer) ? answer : {}) as Answers[M];
    } catch (error) {
      throw this.failure ?? this.refusal(error);
    } finally {
      clearInterval(watchdog);
      // An answer can overtake the updates that were sent before it.
      await nextTick();
    }
  }

  cancel(sessionId: string): void {
    this.connection.agent.notify("session/cancel", { sessionId }).catch(() => {});
  }

  /** Resolves when the process and all that it started are gone. */
  async end(): Promise<void> {
    this.fail("agentFailed", "was ended");
    await this.kill();
  }

  /** Ends the agent. `cause` finishes the sentence that begins with its name. */
  fail(code: ProblemCode, cause: string): ProblemError {
    this.failure ??= this.problem(code, `${cause}.`);
    this.connection.close(this.failure);
    void this.kill();
    return this.failure;
  }

  private kill(): Promise<unknown> {
    return Promise.all([this.child.kill(), this.offspring.end()]);
  }

  private refusal(error: unknown): ProblemError {
    const { code, data } = error as Partial<acp.RequestError>;
    const words = `${toProblem(error).message} ${data ? JSON.stringify(data) : ""}`.trim().slice(0, SHOWN_OUTPUT);
    if (code !== AUTH_REQUIRED) return this.problem("agentFailed", `reports: ${words}`);
    const { login } = this.launch.agent;
    const ways = this.authMethods.map(({ name, description }) => description || name).join("; ");
    const advice = login ? `Run \`${login}\` in a terminal to sign in.` : ways && `Its ways to sign in: ${ways}.`;
    return this.problem("agentSignedOut", `is not signed in (${words}). ${advice}`.trim());
  }

  private problem(code: ProblemCode, sentence: string): ProblemError {
    const { agent, env } = this.launch;
    // A program that fails may print the token that it found in its environment.
    const own = new Secrets(serverKeys({ env }, {}));
    const mask = (text: string): string => own.mask(this.secrets.mask(text));
    const output = this.output.quote(mask);
    const quote = output && `\n\nIts last output:\n${output.toWellFormed()}`;
    return new ProblemError(code, mask(`${agent.name} ${sentence}`) + quote);
  }
}
