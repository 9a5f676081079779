import { ModelInfo, type Provider, ProviderDraft } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { deckPath } from "../system/paths.ts";
import { validate } from "../system/validate.ts";
import { readJsonc, withSettingsLock, writeJson } from "./jsonc.ts";

/** A provider with its secrets, which never leave the agent. */
export interface Connection extends Omit<Provider, "hasKey"> {
  apiKey?: string;
  headers: Record<string, string>;
  /** The organisation's server, if the key is the token of a login there. */
  server?: string;
  /** The folder's own settings chose the address. */
  ofFolder?: boolean;
}

/** The provider that a login, `WAVE_BASE_URL` or an embedding program's `baseURL` defines. */
export const GATEWAY = "wave";

/** Keys are stored with their address, and not in settings.json, which people commit to dotfile repositories. */
export const providersPath = (): string => deckPath("providers.json");

const Saved = z.extend(ProviderDraft, { models: z.array(ModelInfo) });
type Saved = z.infer<typeof Saved>;
const ProvidersFile = z.object({ version: z.optional(z.literal(1)), providers: z.optional(z.array(Saved)) });

export const readSavedProviders = (): Saved[] =>
  validate(ProvidersFile, readJsonc(providersPath()), providersPath(), "settings").providers ?? [];

/** Replaces the provider with this id, or removes it. */
export function storeProvider(id: string, provider?: Saved): Promise<void> {
  return withSettingsLock(() => {
    const others = readSavedProviders().filter((other) => other.id !== id);
    writeJson(providersPath(), { version: 1, providers: provider ? [...others, provider] : others });
  });
}

export function sameOrigin(a: string, b: string): boolean {
  return URL.canParse(a) && URL.canParse(b) && new URL(a).origin === new URL(b).origin;
}

/** Completes a provider with the secrets known under its id, unless they were given for another origin. */
export function withKnownKey(draft: ProviderDraft, known: Connection[]): Connection {
  const same = known.find(({ id, baseURL }) => id === draft.id && sameOrigin(baseURL, draft.baseURL));
  const apiKey = draft.apiKey?.trim();
  const key = apiKey ? { apiKey } : { apiKey: same?.apiKey, keyVariable: same?.keyVariable, server: same?.server };
  return { ...draft, ...key, headers: same?.headers ?? {}, models: [], saved: false };
}
