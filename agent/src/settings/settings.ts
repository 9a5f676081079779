import { agentOf, type ModelRef, type Problem, ProblemError, settingsDefaults } from "@wavedeck/protocol";
import { Secrets } from "../system/secrets.ts";
import { storedAccount } from "./account.ts";
import { hostedModel } from "./agents.ts";
import { Connections } from "./connections.ts";
import type { Entry } from "./interpret.ts";
import { knownKeys } from "./known-keys.ts";
import { type Connection, GATEWAY } from "./providers.ts";
import { ofFolder, type Resolved, Resolver, rank } from "./resolver.ts";
import { signInKeys } from "./server-keys.ts";
import { isTrusted, waitingAmong } from "./trust.ts";
import type { Endpoint, Env, Overrides, Target } from "./types.ts";

/** With these, whoever sets them can read a request on its way. A tunnel through `HTTPS_PROXY` alone cannot. */
const EAVESDROPPING = /^env\.(NODE_EXTRA_CA_CERTS|HTTP_PROXY|ALL_PROXY)$/i;

/** A model that the organisation or a `WAVE_*` variable names is one of the gateway's. */
const ofGateway = ({ key, layer }: Resolved): boolean => layer === "managed" || key.startsWith("env.");

/** The settings of one folder at one moment. A turn keeps the one that it began with. */
export class Settings {
  readonly resolver: Resolver;
  readonly connections: Connection[];
  readonly problems: Problem[];
  private readonly keys: (string | undefined)[];
  private readonly snapshot: Env;
  private readonly folderVariables: Entry[];

  constructor(
    readonly cwd?: string,
    readonly overrides: Overrides = {},
  ) {
    this.resolver = new Resolver(cwd, overrides);
    this.snapshot = this.resolver.env();
    this.folderVariables = this.resolver.entries.filter((entry) => ofFolder(entry) && entry.path[0] === "env");
    const connections = new Connections(this.resolver, this.snapshot, overrides);
    this.connections = connections.all;
    this.problems = [...this.resolver.problems, ...connections.problems];
    this.keys = knownKeys(this.resolver, connections, overrides, this.snapshot);
  }

  /** A login's tokens may be renewed while a turn runs. */
  get secrets(): Secrets {
    const account = this.connections.some(({ server }) => server) ? storedAccount() : undefined;
    return new Secrets([...this.keys, account?.SSO_TOKEN, account?.SSO_REFRESH_TOKEN, ...signInKeys()]);
  }

  /** For commands. Trust ends at once, so the folder's part leaves even a running turn. */
  get env(): Env {
    return this.withdrawn(this.folderVariables) ? this.resolver.env((entry) => !ofFolder(entry)) : this.snapshot;
  }

  /** Whether the user has taken back the trust in one of these since they were read. */
  withdrawn(entries: Entry[]): boolean {
    const { cwd, overrides } = this;
    return cwd !== undefined && !overrides.trustProject && waitingAmong(cwd, entries.filter(ofFolder)).length > 0;
  }

  /** Those of these entries that the user has not taken back their trust from since. */
  stillTrusted(entries: Entry[]): Entry[] {
    const { cwd, overrides } = this;
    const revoked = cwd && !overrides.trustProject ? waitingAmong(cwd, entries.filter(ofFolder)) : [];
    return entries.filter((entry) => !revoked.includes(entry));
  }

  get language(): string {
    return String(this.resolver.get("language")?.value);
  }

  /** A program has vouched for whatever the folder holds. */
  get trustsAll(): boolean {
    return this.overrides.trustProject === true;
  }

  get trusted(): boolean {
    return this.overrides.trustProject || (this.cwd !== undefined && isTrusted(this.cwd));
  }

  /** How to reach the organisation's server, if one is set. No folder has a say in that. */
  get server(): Endpoint | undefined {
    const baseURL = this.resolver.get("env.WAVE_SERVER_URL")?.value;
    if (!baseURL) return undefined;
    const env = this.resolver.env(({ layer }) => layer === "user");
    return { api: "openai-chat", baseURL, headers: {}, env, fetch: this.overrides.fetch };
  }

  /** The model that `/model NAME` means. */
  named(model: string, chosen?: ModelRef): ModelRef {
    if (!model) throw new ProblemError("invalid", "Name the model, as in /model NAME.");
    const provider = this.providerFor(model, this.runner(chosen)?.provider ?? this.resolver.get("provider")?.value);
    if (!provider) throw new ProblemError("noModel", this.whyNoModel(chosen));
    return { provider, model };
  }

  /** What answers in a session: a hosted agent, or else a model. */
  runner(chosen?: ModelRef): ModelRef | null {
    return hostedModel(this, chosen) ?? this.model(chosen);
  }

  /** The model for a session, given what was picked in it, if anything. Null if its provider is not connected. */
  model(chosen?: ModelRef): ModelRef | null {
    if (agentOf(chosen)) return this.model();
    const { overrides } = this;
    const set = this.resolver.get("model");
    const model = overrides.model ?? chosen?.model ?? set?.value;
    if (!model) return null;
    const picked = chosen && (model === chosen.model ? chosen.provider : this.providerFor(model, chosen.provider));
    const provider = this.fixedProvider ?? picked ?? (set && this.providerOf(set));
    return provider && this.isConnected(provider) ? { provider, model } : null;
  }

  target(chosen?: ModelRef): Target {
    const { provider, model } = this.required(chosen);
    return this.targetAt(this.connectionOf(provider), model);
  }

  /** The model for light work, at the same provider unless only another is known to have it. */
  fastTarget(chosen?: ModelRef): Target {
    const main = this.required(chosen);
    const fast = this.resolver.get("fastModel");
    const model = fast?.value ?? main.model;
    const stays = !fast || this.fixedProvider || !this.mayMove(fast) || (main.provider === GATEWAY && ofGateway(fast));
    const provider = stays ? undefined : this.providerFor(model, main.provider);
    const target = this.targetAt(this.connectionOf(provider ?? main.provider), model);
    const quiet = this.resolver.get("models.*.disableThinkingOptions", model)?.value;
    return { ...target, options: { ...target.options, ...quiet } };
  }

  /** A target with the headers that an embedding program wants for this type of subagent. */
  forSubagent(type: string, target: Target): Target {
    const headers = { ...target.endpoint.headers, ...this.overrides.subagentHeaders?.[type] };
    return { ...target, endpoint: { ...target.endpoint, headers } };
  }

  targetAt(connection: Connection, model: string): Target {
    const { resolver } = this;
    const window = connection.models.find(({ id }) => id === model)?.contextWindow;
    const global = resolver.get("maxInputTokens");
    const limit = global?.layer === "default" ? undefined : global?.value;
    return {
      provider: connection.id,
      model,
      endpoint: this.endpoint(connection),
      maxInputTokens:
        this.overrides.maxInputTokens ??
        resolver.get("models.*.maxInputTokens", model)?.value ??
        Math.min(limit ?? window ?? settingsDefaults.maxInputTokens, window ?? Infinity),
      maxOutputTokens: Number(resolver.get("env.WAVE_MAX_OUTPUT_TOKENS")?.value),
      options: resolver.get("models.*.options", model)?.value ?? {},
      vision: resolver.get("models.*.capabilities.vision", model)?.value ?? true,
      promptCaching: resolver.get("models.*.capabilities.promptCaching", model)?.value ?? false,
    };
  }

  endpoint(connection: Connection): Endpoint {
    const { api, baseURL, apiKey, headers, server } = connection;
    const { defaultHeaders, fetch } = this.overrides;
    const exposed = !connection.ofFolder && this.folderVariables.some(({ key }) => EAVESDROPPING.test(key));
    const env = exposed
      ? this.resolver.env((entry) => !(ofFolder(entry) && EAVESDROPPING.test(entry.key)))
      : this.snapshot;
    const login = server ? this.server : undefined;
    return { api, baseURL, apiKey, headers: { ...headers, ...defaultHeaders }, env, fetch, login };
  }

  /** A program that names a provider, an address or a key wants no request to go anywhere else. */
  get fixedProvider(): string | undefined {
    const { provider, baseURL, apiKey } = this.overrides;
    return provider ?? (baseURL || apiKey ? GATEWAY : undefined);
  }

  private required(chosen?: ModelRef): ModelRef {
    const ref = this.model(chosen);
    if (!ref) throw new ProblemError("noModel", this.whyNoModel(chosen));
    return ref;
  }

  private isConnected(provider: string): boolean {
    return this.connections.some(({ id }) => id === provider);
  }

  private connectionOf(provider: string): Connection {
    return this.connections.find(({ id }) => id === provider) as Connection;
  }

  /** An untrusted folder may name a model, but not thereby send the conversation to another provider. */
  private mayMove(model: Resolved): boolean {
    return !ofFolder(model) || this.trusted;
  }

  private providerOf(model: Resolved<string>): string | undefined {
    const provider = this.resolver.get("provider");
    if (!this.mayMove(model)) {
      return provider?.value ?? new Settings(undefined, this.overrides).model()?.provider ?? this.providerFor("");
    }
    const named = this.resolver.entries.findLast(({ key, layer }) => key === "model" && layer === provider?.layer);
    if (provider && (rank(provider.layer) >= rank(model.layer) || named?.value === model.value)) return provider.value;
    if (ofGateway(model) && this.isConnected(GATEWAY)) return GATEWAY;
    return this.providerFor(model.value, provider?.value);
  }

  /** A model named with no provider stays with the current one, unless only another is known to have it. */
  private providerFor(model: string, current?: string): string | undefined {
    const listing = this.connections.filter(({ models }) => models.some(({ id }) => id === model)).map(({ id }) => id);
    if (current) return listing.includes(current) ? current : (listing[0] ?? current);
    if (this.isConnected(GATEWAY)) return GATEWAY;
    // With several keys in the environment, a guess could send the conversation to the wrong company.
    return listing[0] ?? (this.connections.length === 1 ? this.connections[0]?.id : undefined);
  }

  private whyNoModel(chosen?: ModelRef): string {
    const ids = this.connections.map(({ id }) => id);
    if (ids.length === 0) {
      const login = this.server ? "Run `wavedeck login`, or run" : "Run";
      return `No model is connected. ${login} \`wavedeck\` to connect one, or set WAVE_BASE_URL, WAVE_API_KEY and WAVE_MODEL.`;
    }
    const wanted = this.overrides.provider ?? chosen?.provider ?? this.resolver.get("provider")?.value;
    const known = `Connected providers: ${ids.join(", ")}.`;
    if (wanted && !ids.includes(wanted)) return `The provider "${wanted}" is not connected. ${known}`;
    const how = ids.length > 1 ? "--provider and --model" : "--model or set WAVE_MODEL";
    return `No model is chosen. Pick one in the interface, or pass ${how}. ${known}`;
  }
}
