import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import {
  type CallToolResult,
  Client,
  InsufficientScopeError,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { toProblem } from "@wavedeck/protocol";
import { signInKeys } from "../../settings/server-keys.ts";
import { Secrets } from "../../system/secrets.ts";
import { version } from "../../system/version.ts";
import { atMost, unlessAborted } from "../../system/waiting.ts";
import { announceServerChange } from "../servers/pool.ts";
import { httpTransport } from "./http.ts";
import type { Launch } from "./launch.ts";
import { ProcessTransport } from "./stdio.ts";
import { Tokens } from "./tokens.ts";

/** In milliseconds, by the variables that Claude Code has for them. */
const LIMITS = { MCP_CONNECT_TIMEOUT_MS: 5000, MCP_TIMEOUT: 30_000, MCP_TOOL_TIMEOUT: 120_000 };
const RETRY_AFTER_MS = 60_000;
const GOODBYE_MS = 500;
const NEEDS_SIGN_IN = "It needs a login, which /mcp offers.";

interface Link {
  client: Client;
  transport: Transport;
  checking?: boolean;
}

const httpStatus = (error: unknown): number | undefined =>
  error instanceof SdkHttpError ? error.data.status : undefined;
const timedOut = (error: unknown): boolean => error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;

/** One server, kept reachable for all who share it. */
export class Connection {
  status: "connecting" | "connected" | "needsSignIn" | "failed" = "connecting";
  problem?: string;
  /** They outlast a crash, so that requests keep their cached beginning, and the next call starts the server again. */
  tools: Tool[] = [];
  instructions?: string;
  /** Absent where the entry brings its own authorization. */
  readonly tokens?: Tokens;
  private link?: Link;
  private attempt: Promise<void> = Promise.resolve();
  private attemptedAt = 0;
  private waitedFor: Promise<void>;
  private closed = false;

  constructor(readonly launch: Launch) {
    const { via, env } = launch;
    const open = via.type !== "stdio" && !Object.keys(via.headers).some((name) => /^authorization$/i.test(name));
    this.tokens = open ? new Tokens(via, env) : undefined;
    this.waitedFor = this.restart();
  }

  /** Connects anew. Resolves when that has ended either way, or has taken as long as a turn will wait. */
  restart(): Promise<void> {
    this.waitedFor = atMost(this.limit("MCP_CONNECT_TIMEOUT_MS"), this.connect());
    return this.waitedFor;
  }

  /** For the start of a turn. Only a first attempt is waited for, so a dead server costs one wait at most. */
  ready(): Promise<void> {
    const down = this.status === "failed" || (this.status === "needsSignIn" && this.tokens?.stored);
    if (down && performance.now() - this.attemptedAt > RETRY_AFTER_MS) void this.connect();
    return this.waitedFor;
  }

  async call(
    name: string,
    input: Record<string, unknown>,
    signal: AbortSignal,
    progress: (text: string) => void,
    isRepeat = false,
  ): Promise<CallToolResult> {
    if (this.status !== "connected")
      await unlessAborted(signal, this.status === "connecting" ? this.attempt : this.connect());
    const { link } = this;
    if (!link || this.status !== "connected") throw this.failure(this.problem ?? "It is not connected.");
    const timeout = this.launch.timeout ?? this.limit("MCP_TOOL_TIMEOUT");
    try {
      return await link.client.callTool(
        { name, arguments: input },
        {
          signal,
          timeout,
          resetTimeoutOnProgress: true,
          onprogress: ({ message }) => message && progress(`${this.mask(message).slice(0, 500)}\n`),
        },
      );
    } catch (error) {
      signal.throwIfAborted();
      if (timedOut(error)) throw this.failure(`It was silent for ${timeout / 1000} s, and the call was cancelled.`);
      // A server that has forgotten the session has not run the call.
      const forgotten = link.transport.sessionId !== undefined && [400, 404].includes(httpStatus(error) ?? 0);
      const cause = (link !== this.link && this.problem) || this.explain(error, link);
      // One bad answer must not cut off the calls of others.
      const answered = error instanceof ProtocolError || error instanceof SdkError;
      if (forgotten || cause === NEEDS_SIGN_IN || !answered) this.lose(link, cause);
      if (forgotten && !isRepeat) return this.call(name, input, signal, progress, true);
      throw this.failure(cause);
    }
  }

  /** The tools go too, or the model would be offered what it can no longer call. */
  async signOut(): Promise<void> {
    await this.tokens?.store(undefined);
    this.tools = [];
    void this.restart();
  }

  mask(text: string): string {
    return new Secrets([...this.launch.keys, ...(this.tokens ? signInKeys() : [])]).mask(text);
  }

  close(): Promise<void> {
    this.closed = true;
    return this.hangUp();
  }

  private limit(name: keyof typeof LIMITS): number {
    const set = Number(this.launch.env[name]);
    return set > 0 && set < 2 ** 31 ? set : LIMITS[name];
  }

  private connect(): Promise<void> {
    if (this.closed) return this.attempt;
    this.attemptedAt = performance.now();
    this.report("connecting");
    // The old process may hold a port or a lock that the new one needs.
    const attempt: Promise<void> = Promise.all([this.hangUp(), this.attempt]).then(async () => {
      if (this.attempt === attempt) await this.open("legacy");
    });
    this.attempt = attempt;
    return attempt;
  }

  /** The older handshake comes first, since some servers end on a first message that they do not know. */
  private async open(mode: "legacy" | "auto"): Promise<void> {
    if (this.closed) return;
    const timeout = this.limit("MCP_TIMEOUT");
    let link: Link | undefined;
    try {
      link = this.newLink(mode);
      this.link = link;
      const { client, transport } = link;
      const listed = client.connect(transport, { timeout }).then(() => this.listTools(client, timeout));
      const late = AbortSignal.timeout(timeout);
      await unlessAborted(late, listed).catch((error) => {
        throw late.aborted || timedOut(error) ? new Error(`It did not answer within ${timeout / 1000} s.`) : error;
      });
      if (this.link === link) this.report("connected");
    } catch (error) {
      if (link !== this.link) return;
      if (mode === "legacy" && (error instanceof ProtocolError || httpStatus(error) === 400)) {
        await this.hangUp();
        return this.open("auto");
      }
      this.lose(link, this.explain(error, link));
    }
  }

  private newLink(mode: "legacy" | "auto"): Link {
    const { via, env } = this.launch;
    const relist = (): void => void this.listTools(client).then(announceServerChange, () => {});
    const client = new Client(
      { name: "wavedeck", version },
      {
        capabilities: via.type === "stdio" ? { roots: {} } : {},
        versionNegotiation: { mode },
        listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged: relist } },
      },
    );
    if (via.type !== "stdio") {
      const link = { client, transport: httpTransport(via, env, this.tokens) };
      client.onerror = () => void this.check(link);
      return link;
    }
    const roots = [{ uri: pathToFileURL(via.root).href, name: basename(via.root) }];
    client.setRequestHandler("roots/list", () => ({ roots }));
    const transport = new ProcessTransport(via, (text) => this.mask(text));
    const link = { client, transport };
    client.onclose = () => this.status === "connected" && this.lose(link, transport.ending ?? "It has ended.");
    return link;
  }

  /** A broken stream may mean nothing. If the server is gone, though, its calls should not wait out their time. */
  private async check(link: Link): Promise<void> {
    if (link.checking || link !== this.link || this.status !== "connected") return;
    link.checking = true;
    await this.listTools(link.client).catch((error) => this.lose(link, this.explain(error, link)));
    link.checking = false;
  }

  private async listTools(client: Client, timeout?: number): Promise<void> {
    const offered = client.getServerCapabilities()?.tools;
    const { tools = [] } = offered ? await client.listTools(undefined, { timeout, cacheMode: "bypass" }) : {};
    if (this.link?.client !== client) return;
    this.tools = tools;
    this.instructions = client.getInstructions();
  }

  private explain(error: unknown, link?: Link): string {
    if (error instanceof InsufficientScopeError && this.tokens) {
      this.tokens.challenge = { resourceMetadataUrl: error.resourceMetadataUrl, scope: error.requiredScope };
      return NEEDS_SIGN_IN;
    }
    const status = httpStatus(error);
    if (error instanceof UnauthorizedError || status === 401)
      return this.tokens ? NEEDS_SIGN_IN : "It refused the Authorization header of its entry.";
    if (status) return `It answered with the status ${status}.`;
    const ending = link?.transport instanceof ProcessTransport ? link.transport.ending : undefined;
    return this.mask(ending ?? toProblem(error).message).slice(0, 2000);
  }

  private lose(link: Link | undefined, cause: string): void {
    if (link !== this.link) return;
    this.attempt = this.hangUp();
    this.report(cause === NEEDS_SIGN_IN ? "needsSignIn" : "failed", cause);
  }

  private async hangUp(): Promise<void> {
    const { link } = this;
    this.link = undefined;
    if (link?.transport instanceof StreamableHTTPClientTransport && link.transport.sessionId) {
      const ended = link.transport.terminateSession().catch(() => {});
      await atMost(GOODBYE_MS, ended);
    }
    await link?.transport.close().catch(() => {});
  }

  private failure(cause: string): Error {
    return new Error(`The MCP server ${this.launch.name} did not carry out the call. ${cause}`);
  }

  private report(status: Connection["status"], problem?: string): void {
    this.status = status;
    this.problem = problem;
    announceServerChange();
  }
}
