import {
  type Answer,
  type Api,
  type Ask,
  apis,
  type Item,
  Mode,
  type PermissionMode,
  type Problem,
  ProblemError,
  Prompt,
  type SessionEvent,
  type SessionState,
  type Usage,
} from "@wavedeck/protocol";
import * as z from "zod/mini";
import { openHeadless, runTurn } from "./sessions/headless.ts";
import type { Session } from "./sessions/session.ts";
import { settingsWarnings } from "./sessions/settings-problems.ts";
import { Address, Count } from "./settings/definitions.ts";
import { McpServer } from "./settings/shapes/servers.ts";
import { serial } from "./system/serial.ts";
import { validate } from "./system/validate.ts";

export type { Answer, Api, Ask, Item, PermissionMode, Problem, SessionEvent, SessionState, Usage };
export { ProblemError };

/** What is left out comes from the settings files and the `WAVE_*` variables. */
export interface AgentOptions {
  /** The folder to work in. The default is the current one. */
  workdir?: string;
  /** The id of a session to go on with. */
  resume?: string;
  baseURL?: string;
  apiKey?: string;
  /** What `baseURL` speaks. The default is chat completions. */
  api?: Api;
  /** An organisation's server, at which the user has logged in. */
  serverUrl?: string;
  /** A connected provider's id, in place of `baseURL`. */
  provider?: string;
  model?: string;
  /** For light work. The default is `model`. */
  fastModel?: string;
  permissionMode?: PermissionMode;
  language?: string;
  maxInputTokens?: number;
  /** The limit for one reply. */
  maxTokens?: number;
  autoMemoryEnabled?: boolean;
  autoMemoryFrequency?: number;
  /** Sent with every request to a model. */
  defaultHeaders?: Record<string, string>;
  /** By the type of subagent, over `defaultHeaders`. */
  subagentHeaders?: Record<string, Record<string, string>>;
  /** By name. They join the servers of the settings, and end with `destroy`. */
  mcpServers?: Record<string, McpServerOptions>;
  /** Lets all of the folder's settings apply, for this agent only. Nothing is stored. */
  trustProject?: boolean;
  fetch?: typeof fetch;
  onEvent?(event: SessionEvent): void;
  /** Answers approvals, questions and plans. Without it they are refused, and the model is told. */
  onAsk?(ask: Ask): Answer | Promise<Answer>;
}

/** As in `.mcp.json`: a `command` to run, or a `url`. */
export interface McpServerOptions {
  type?: "stdio" | "http" | "streamable-http" | "sse";
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
  url?: string;
  headers?: Record<string, string>;
  /** For one call, in milliseconds. */
  timeout?: number;
}

export interface AgentReply {
  text: string;
  usage: Usage;
  /** True if `stop` or `destroy` ended the turn. */
  stopped: boolean;
}

const text = z.string().check(z.trim(), z.minLength(1));
const headers = z.record(
  z.string().check(z.regex(/^[\w!#$%&'*+.^`|~-]+$/)),
  z.string().check(z.regex(/^[\t -~\x80-\xff]*$/, "expected text that HTTP allows in a header")),
);
const callback = <T>(): z.ZodMiniType<T> => z.custom<T>((value) => typeof value === "function", "expected a function");

const Options: z.ZodMiniType<AgentOptions> = z.partial(
  z.strictObject({
    workdir: text,
    resume: text,
    baseURL: Address,
    apiKey: text,
    api: z.enum(apis),
    serverUrl: Address,
    provider: text,
    model: text,
    fastModel: text,
    permissionMode: Mode,
    language: text,
    maxInputTokens: Count,
    maxTokens: Count,
    autoMemoryEnabled: z.boolean(),
    autoMemoryFrequency: Count,
    defaultHeaders: headers,
    subagentHeaders: z.record(z.string(), headers),
    mcpServers: z.record(text, McpServer),
    trustProject: z.boolean(),
    fetch: callback<typeof fetch>(),
    onEvent: callback<AgentOptions["onEvent"]>(),
    onAsk: callback<AgentOptions["onAsk"]>(),
  }),
);

const TurnOptions = z.strictObject({ maxTokens: z.optional(Count) });

/** One session, driven by a program. It is stored like any other, and shows up in the interface. */
export class Agent {
  readonly #session: Session;
  readonly #inOrder = serial();
  #destroyed = false;

  private constructor(session: Session) {
    this.#session = session;
  }

  static async create(options: AgentOptions = {}): Promise<Agent> {
    const { workdir, resume, onEvent, onAsk, ...overrides } = validate(Options, options, "Invalid options");
    const session = openHeadless({ cwd: workdir, resume }, { overrides, answerer: onAsk });
    try {
      // Says now, not at the first message, that no model is set.
      if (!session.state().agent) session.settings.target(session.transcript.state.model);
      await session.pluginLoader.ready;
    } catch (error) {
      await session.dispose();
      throw error;
    }
    // The listener runs apart from the turn, so that what it throws cannot leave the session half changed.
    if (onEvent) session.feed.listen((event) => queueMicrotask(() => onEvent(event)));
    return new Agent(session);
  }

  get sessionId(): string {
    return this.#session.id;
  }

  /** Settings and plugins that are wrong or were left out. */
  get problems(): Problem[] {
    return [...settingsWarnings(this.#session.settings), ...this.#session.pluginLoader.problems];
  }

  /** Resolves when the turn ends, and rejects with a `ProblemError` if it fails. Overlapping calls take turns. */
  sendMessage(text: string, options: Pick<AgentOptions, "maxTokens"> = {}): Promise<AgentReply> {
    return this.#inOrder(async () => {
      if (this.#destroyed) throw new ProblemError("invalid", "This agent has been destroyed.");
      const { maxTokens = this.#session.options.overrides?.maxTokens } = validate(
        TurnOptions,
        options,
        "Invalid options",
      );
      this.#session.overrides.maxTokens = maxTokens;
      const { problem, ...reply } = await runTurn(this.#session, validate(Prompt, { text }, "Invalid message"));
      if (problem && problem.code !== "stopped") throw new ProblemError(problem.code, problem.message);
      return { ...reply, stopped: problem !== undefined };
    });
  }

  stop(): Promise<void> {
    return this.#session.runner.stop();
  }

  /** Stops the turn and ends every process that the session started. The conversation stays on disk. */
  destroy(): Promise<void> {
    this.#destroyed = true;
    return this.#session.dispose();
  }
}
