import {
  defaultLanguage,
  type ModelRef,
  type PermissionMode,
  type Problem,
  ProblemError,
  presets,
  settingsDefaults,
  toProblem,
} from "@wavedeck/protocol";
import { Secrets } from "../system/secrets.ts";
import { savedToken } from "../system/token.ts";
import { readSettingsFile, type SettingsFile, userSettingsPath } from "./file.ts";
import {
  type Connection,
  GATEWAY,
  type GatewayOptions,
  listConnections,
  parseHeaders,
  readSavedProviders,
} from "./providers.ts";
import type { Endpoint, Env, Target } from "./types.ts";

/** Command-line or library options. They beat every file and are never stored. */
export interface Overrides extends GatewayOptions {
  provider?: string;
  model?: string;
  permissionMode?: PermissionMode;
  language?: string;
  maxInputTokens?: number;
  maxTokens?: number;
  defaultHeaders?: Record<string, string>;
  fetch?: typeof fetch;
}

/** The settings at one moment. A turn keeps the one that it began with. */
export class Settings {
  readonly env: Env;
  readonly connections: Connection[];
  readonly problems: Problem[];
  readonly secrets: Secrets;
  private readonly file: SettingsFile = readSettingsFile(userSettingsPath());
  private readonly maxInputTokens: number | undefined;
  private readonly maxOutputTokens: number | undefined;

  constructor(private readonly overrides: Overrides = {}) {
    this.problems = [...this.file.problems];
    this.env = { ...process.env, ...this.file.env };
    this.connections = listConnections(this.savedProviders(), this.env, overrides);
    this.maxInputTokens = this.file.maxInputTokens ?? this.tokenCount("WAVE_MAX_INPUT_TOKENS");
    this.maxOutputTokens = this.tokenCount("WAVE_MAX_OUTPUT_TOKENS");
    this.secrets = new Secrets(this.knownKeys());
  }

  get language(): string {
    const { LC_ALL, LC_MESSAGES, LANG } = this.env;
    return (
      this.overrides.language ||
      this.file.language ||
      // Asking Intl loads ICU data, which is slow, so it is left for systems with no such variable.
      defaultLanguage(LC_ALL || LC_MESSAGES || LANG || (process.platform === "linux" ? "en" : systemLocale()))
    );
  }

  /** Unlike the rest, permissions apply at once, so the file is read again. */
  mode(chosen?: PermissionMode): PermissionMode {
    return (
      this.overrides.permissionMode ??
      chosen ??
      readSettingsFile(userSettingsPath()).mode ??
      settingsDefaults.permissionMode
    );
  }

  /** The model that `/model NAME` means. */
  named(model: string, chosen?: ModelRef): ModelRef {
    if (!model) throw new ProblemError("invalid", "Name the model, as in /model NAME.");
    const provider = this.providerFor(model, this.model(chosen) ?? undefined);
    if (!provider) throw new ProblemError("noModel", this.whyNoModel(chosen));
    return { provider, model };
  }

  /** The model for a session, given what was picked in it, if anything. Null if its provider is not connected. */
  model(chosen?: ModelRef): ModelRef | null {
    const { overrides, file, env } = this;
    const model = overrides.model ?? chosen?.model ?? (file.model || env.WAVE_MODEL?.trim());
    const provider = overrides.provider ?? (overrides.baseURL ? GATEWAY : this.providerFor(model, chosen));
    return model && provider && this.connections.some(({ id }) => id === provider) ? { provider, model } : null;
  }

  target(chosen?: ModelRef): Target {
    const ref = this.model(chosen);
    const connection = this.connections.find(({ id }) => id === ref?.provider);
    if (!ref || !connection) throw new ProblemError("noModel", this.whyNoModel(chosen));
    return this.targetAt(connection, ref.model);
  }

  /** For small jobs. It is the main model unless another is named. */
  fastTarget(): Target {
    const model = this.env.WAVE_FAST_MODEL?.trim();
    const main = this.target();
    const connection = this.connections.find(({ id }) => id === main.provider);
    return model && connection ? this.targetAt(connection, model) : main;
  }

  targetAt(connection: Connection, model: string): Target {
    const own = this.file.models[model];
    const window = connection.models.find(({ id }) => id === model)?.contextWindow;
    return {
      provider: connection.id,
      model,
      endpoint: this.endpoint(connection),
      maxInputTokens:
        this.overrides.maxInputTokens ??
        own?.maxInputTokens ??
        Math.min(this.maxInputTokens ?? window ?? settingsDefaults.maxInputTokens, window ?? Infinity),
      maxOutputTokens: this.overrides.maxTokens ?? this.maxOutputTokens ?? settingsDefaults.maxOutputTokens,
      options: own?.options ?? {},
      vision: own?.capabilities?.vision ?? true,
      promptCaching: own?.capabilities?.promptCaching ?? false,
    };
  }

  endpoint({ api, baseURL, apiKey, headers }: Connection): Endpoint {
    const { defaultHeaders, fetch } = this.overrides;
    return { api, baseURL, apiKey, headers: { ...headers, ...defaultHeaders }, env: this.env, fetch };
  }

  /** A model named with no provider stays with the current one, unless only another is known to have it. */
  private providerFor(model: string | undefined, chosen?: ModelRef): string | undefined {
    const current = chosen?.provider ?? this.file.provider;
    if (current && model === (chosen ?? this.file).model) return current;
    const listing = this.connections.filter(({ models }) => models.some(({ id }) => id === model)).map(({ id }) => id);
    if (current) return listing.includes(current) ? current : (listing[0] ?? current);
    if (this.connections.some(({ id }) => id === GATEWAY)) return GATEWAY;
    // With several keys in the environment, a guess could send the conversation to the wrong company.
    return listing[0] ?? (this.connections.length === 1 ? this.connections[0]?.id : undefined);
  }

  private whyNoModel(chosen?: ModelRef): string {
    const ids = this.connections.map(({ id }) => id);
    if (ids.length === 0) {
      return "No model is connected. Run `wavedeck` to connect one, or set WAVE_BASE_URL, WAVE_API_KEY and WAVE_MODEL.";
    }
    const wanted = this.overrides.provider ?? chosen?.provider ?? this.file.provider;
    const known = `Connected providers: ${ids.join(", ")}.`;
    if (wanted && !ids.includes(wanted)) return `The provider "${wanted}" is not connected. ${known}`;
    const how = ids.length > 1 ? "--provider and --model" : "--model or set WAVE_MODEL";
    return `No model is chosen. Pick one in the interface, or pass ${how}. ${known}`;
  }

  private savedProviders(): ReturnType<typeof readSavedProviders> {
    try {
      return readSavedProviders();
    } catch (error) {
      this.problems.push(toProblem(error));
      return [];
    }
  }

  private tokenCount(variable: string): number | undefined {
    const text = this.env[variable]?.trim();
    if (!text) return undefined;
    if (/^[1-9]\d*$/.test(text)) return Number(text);
    this.problems.push({ code: "settings", message: `${variable} must be a positive whole number, not "${text}".` });
    return undefined;
  }

  private knownKeys(): (string | undefined)[] {
    const variables = ["WAVE_API_KEY", ...presets.flatMap((preset) => preset.keyVariables)];
    const headers = { ...parseHeaders(this.env.WAVE_CUSTOM_HEADERS ?? ""), ...this.overrides.defaultHeaders };
    return [
      savedToken(),
      ...this.connections.map((connection) => connection.apiKey),
      ...variables.flatMap((name) => [this.env[name]?.trim(), process.env[name]?.trim()]),
      ...Object.entries(headers)
        .filter(([name]) => /auth|key|token|secret|cookie/i.test(name))
        .map(([, value]) => value.replace(/^(Bearer|Basic) +/i, "")),
    ];
  }
}

const systemLocale = (): string => Intl.DateTimeFormat().resolvedOptions().locale;
