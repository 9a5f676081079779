import { type Api, ModelInfo, ProblemError, type Provider, ProviderDraft, presets } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { deckPath } from "../system/paths.ts";
import { validate } from "../system/validate.ts";
import { editJsonc, readJsonc } from "./jsonc.ts";
import type { Env } from "./types.ts";

/** A provider with its secrets, which never leave the agent. */
export interface Connection extends Omit<Provider, "hasKey"> {
  apiKey?: string;
  headers: Record<string, string>;
}

/** The provider that `WAVE_BASE_URL`, or an embedding program's `baseURL`, defines. */
export const GATEWAY = "wave";

export interface GatewayOptions {
  baseURL?: string;
  apiKey?: string;
  api?: Api;
}

/** Keys are stored with their address, and not in settings.json, which people commit to dotfile repositories. */
const providersPath = (): string => deckPath("providers.json");

const Saved = z.extend(ProviderDraft, { models: z.array(ModelInfo) });
type Saved = z.infer<typeof Saved>;
const ProvidersFile = z.object({ version: z.optional(z.literal(1)), providers: z.optional(z.array(Saved)) });

const savedIn = (json: unknown): Saved[] => validate(ProvidersFile, json, providersPath(), "settings").providers ?? [];

export const readSavedProviders = (): Saved[] => savedIn(readJsonc(providersPath()));

/** Replaces the provider with this id, or removes it. */
export function storeProvider(id: string, provider?: Saved): Promise<void> {
  return editJsonc(providersPath(), (json) => ({
    version: 1,
    providers: [...savedIn(json).filter((other) => other.id !== id), ...(provider ? [provider] : [])],
  }));
}

export function sameOrigin(a: string, b: string): boolean {
  return URL.canParse(a) && URL.canParse(b) && new URL(a).origin === new URL(b).origin;
}

export function listConnections(saved: Saved[], env: Env, options: GatewayOptions): Connection[] {
  const found = [...gateway(env, options), ...presetsWithKeys(env)];
  const stored = saved
    .filter(({ id }) => id !== GATEWAY || !options.baseURL)
    .map((provider): Connection => ({ ...withKnownKey(provider, found), models: provider.models, saved: true }));
  return [...found.filter(({ id }) => !stored.some((other) => other.id === id)), ...stored];
}

/** Completes a provider with the secrets known under its id, unless they were given for another origin. */
export function withKnownKey(draft: ProviderDraft, known: Connection[]): Connection {
  const same = known.find(({ id, baseURL }) => id === draft.id && sameOrigin(baseURL, draft.baseURL));
  const apiKey = draft.apiKey?.trim();
  const key = apiKey ? { apiKey } : { apiKey: same?.apiKey, keyVariable: same?.keyVariable };
  return { ...draft, ...key, headers: same?.headers ?? {}, models: [], saved: false };
}

function gateway(env: Env, options: GatewayOptions): Connection[] {
  const address = env.WAVE_BASE_URL?.trim();
  const baseURL = options.baseURL ?? address;
  if (!baseURL) {
    if (options.apiKey) throw new ProblemError("invalid", "apiKey needs a baseURL, or WAVE_BASE_URL, to be sent to.");
    return [];
  }
  const own: Env = !address || baseURL === address || sameOrigin(address, baseURL) ? env : {};
  const apiKey = options.apiKey ?? (own.WAVE_API_KEY?.trim() || undefined);
  return [
    {
      id: GATEWAY,
      name: URL.canParse(baseURL) ? new URL(baseURL).host : "WAVE_BASE_URL",
      api: options.api ?? "openai-chat",
      baseURL,
      apiKey,
      keyVariable: apiKey && !options.apiKey ? "WAVE_API_KEY" : undefined,
      headers: parseHeaders(own.WAVE_CUSTOM_HEADERS ?? ""),
      models: [],
      saved: false,
    },
  ];
}

function presetsWithKeys(env: Env): Connection[] {
  return presets.flatMap(({ id, name, api, baseURL, keyVariables, addressVariable }): Connection[] => {
    const keyVariable = keyVariables.find((variable) => env[variable]?.trim());
    if (!keyVariable) return [];
    const moved = addressVariable && env[addressVariable]?.trim();
    return [
      {
        id,
        name,
        // Servers that stand in for OpenAI all speak chat completions; few speak Responses.
        api: moved && api === "openai-responses" && !sameOrigin(moved, baseURL) ? "openai-chat" : api,
        baseURL: moved || baseURL,
        apiKey: env[keyVariable]?.trim(),
        keyVariable,
        headers: {},
        models: [],
        saved: false,
      },
    ];
  });
}

/** One `Name: value` per line. In double quotes a shell leaves `\n` as two characters, so that ends a line too. */
export function parseHeaders(text: string): Record<string, string> {
  const lines = text.split(/\r?\n|\\n/).map((line) => /^([\w-]+)\s*:\s*(.+)$/.exec(line.trim()));
  return Object.fromEntries(lines.flatMap((match) => (match ? [[match[1], match[2]]] : [])));
}
