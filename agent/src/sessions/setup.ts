import type { FileLayer, ModelInfo, Params, ProviderDraft, SettingChange, Setup } from "@wavedeck/protocol";
import { ProblemError, toProblem } from "@wavedeck/protocol";
import { ruleProblem } from "../permissions/rules.ts";
import { readSettingsFile, userSettingsPath } from "../settings/file.ts";
import { installedAgents } from "../settings/installed-agents.ts";
import { parseKey } from "../settings/keys.ts";
import { type Connection, readSavedProviders, sameOrigin, storeProvider, withKnownKey } from "../settings/providers.ts";
import { Settings } from "../settings/settings.ts";
import { shown } from "../settings/shown.ts";
import { MASK, Secrets } from "../system/secrets.ts";
import { isRule, settingsProblems } from "./settings-problems.ts";

export function setupOf(settings = new Settings()): Setup {
  const { secrets } = settings;
  const model = settings.model();
  const providers = settings.connections.map(({ id, name, api, baseURL, apiKey, keyVariable, saved, models }) => {
    const unlisted = model?.provider === id && !models.some((known) => known.id === model.model);
    const all = unlisted ? [{ id: model.model }, ...models] : models;
    return { id, name, api, baseURL: secrets.mask(baseURL), keyVariable, saved, hasKey: Boolean(apiKey), models: all };
  });
  return {
    providers,
    ...installedAgents(settings),
    model: settings.runner(),
    mode: settings.resolver.mode(),
    problems: settingsProblems(settings),
  };
}

/** Saves, unless a new rule could not be understood. */
export async function changeSettings(layer: FileLayer, changes: SettingChange[], cwd?: string): Promise<void> {
  const added = changes.filter(
    ({ key, action }) => isRule(parseKey(key).key) && (action === "add" || action === "set"),
  );
  for (const rule of added.flatMap(({ value }) => value)) {
    const cause = typeof rule === "string" && ruleProblem(rule);
    if (cause) throw new ProblemError("invalid", `${rule}: ${cause}.`);
  }
  const real = changes.flatMap((change) => unmasked(change, layer, cwd));
  await (await import("../settings/save.ts")).saveSettings(layer, real, cwd);
}

/** A view names the element to remove as it was shown, which may be with a secret hidden. */
function unmasked(change: SettingChange, layer: FileLayer, cwd?: string): SettingChange[] {
  if (change.action !== "remove" || !String(change.value).includes(MASK)) return [change];
  const settings = new Settings(cwd);
  return settings.resolver.entries
    .filter(
      (entry) => entry.layer === layer && entry.key === change.key && shown(settings, entry).value === change.value,
    )
    .map(({ value }) => ({ ...change, value }));
}

/** Likewise, an address comes back from a view without its password. */
function addressOf(draft: ProviderDraft, { connections, secrets }: Settings): string {
  const typed = draft.baseURL.trim();
  return connections.find(({ id, baseURL }) => id === draft.id && secrets.mask(baseURL) === typed)?.baseURL ?? typed;
}

export function discover(draft: ProviderDraft, signal: AbortSignal): Promise<ModelInfo[]> {
  return withConnection(draft, async (settings, connection) => {
    const { discoverModels } = await import("../models/discover.ts");
    return discoverModels(settings.endpoint(connection), signal);
  });
}

export function test(draft: ProviderDraft, model: string, signal: AbortSignal): Promise<{ milliseconds: number }> {
  return withConnection(draft, async (settings, connection) => {
    const { testConnection } = await import("../models/discover.ts");
    const start = performance.now();
    await testConnection(settings.targetAt(connection, model), signal);
    return { milliseconds: Math.round(performance.now() - start) };
  });
}

async function withConnection<T>(
  draft: ProviderDraft,
  use: (settings: Settings, connection: Connection) => Promise<T>,
): Promise<T> {
  const settings = new Settings();
  const connection = withKnownKey({ ...draft, baseURL: addressOf(draft, settings) }, settings.connections);
  try {
    return await use(settings, connection);
  } catch (error) {
    const { code, message } = toProblem(error);
    throw new ProblemError(code, new Secrets([connection.apiKey]).mask(settings.secrets.mask(message)));
  }
}

export async function saveProvider({ provider, models, model: typed }: Params<"provider/save">): Promise<void> {
  const [baseURL, model] = [addressOf(provider, new Settings()), typed.trim()];
  if (!/^https?:\/\//i.test(baseURL) || !URL.canParse(baseURL)) {
    throw new ProblemError("badAddress", `"${baseURL}" is not an address that starts with http:// or https://.`);
  }
  if (!model) throw new ProblemError("invalid", "Name the model to use.");
  // A key from the environment stays there, so only one that was typed is stored.
  const earlier = readSavedProviders().find((saved) => saved.id === provider.id && sameOrigin(saved.baseURL, baseURL));
  const apiKey = provider.apiKey?.trim() || earlier?.apiKey;
  const listed = models.some(({ id }) => id === model) ? models : [{ id: model }, ...models];
  await storeProvider(provider.id, { ...provider, baseURL, apiKey, models: listed });
  await changeSettings("user", [
    { key: "provider", action: "set", value: provider.id },
    { key: "model", action: "set", value: model },
    { key: "agent", action: "reset" },
  ]);
}

export async function removeProvider(id: string): Promise<void> {
  await storeProvider(id);
  const { entries } = readSettingsFile(userSettingsPath(), "user");
  if (!entries.some(({ key, value }) => key === "provider" && value === id)) return;
  await changeSettings("user", [
    { key: "provider", action: "reset" },
    { key: "model", action: "reset" },
  ]);
}
