import type { ModelInfo, Params, Problem, ProviderDraft, Setup } from "@wavedeck/protocol";
import { ProblemError, toProblem } from "@wavedeck/protocol";
import { ruleProblem } from "../permissions/rules.ts";
import { readSettingsFile, userSettingsPath } from "../settings/file.ts";
import { editJsonc } from "../settings/jsonc.ts";
import { type Connection, readSavedProviders, sameOrigin, storeProvider, withKnownKey } from "../settings/providers.ts";
import { projectProblems } from "../settings/rules.ts";
import { Settings } from "../settings/settings.ts";
import { Secrets } from "../system/secrets.ts";

/** What is wrong with the settings, or left out of them, for the user to read. */
export function settingsProblems(settings: Settings, cwd?: string): Problem[] {
  const { allow, deny } = readSettingsFile(userSettingsPath());
  const badRules = [...allow, ...deny].flatMap((rule): Problem[] => {
    const cause = ruleProblem(rule);
    return cause ? [{ code: "settings", message: `${userSettingsPath()}: ${cause}` }] : [];
  });
  return [...settings.problems, ...badRules, ...(cwd ? projectProblems(cwd) : [])];
}

export function currentSetup(cwd?: string): Setup {
  const settings = new Settings();
  const model = settings.model();
  const providers = settings.connections.map(({ apiKey, headers: _headers, models, ...provider }) => {
    const unlisted = model?.provider === provider.id && !models.some(({ id }) => id === model.model);
    return { ...provider, hasKey: Boolean(apiKey), models: unlisted ? [{ id: model.model }, ...models] : models };
  });
  return { providers, model, mode: settings.mode(), problems: settingsProblems(settings, cwd) };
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
  const connection = withKnownKey(draft, settings.connections);
  try {
    return await use(settings, connection);
  } catch (error) {
    const { code, message } = toProblem(error);
    throw new ProblemError(code, new Secrets([connection.apiKey]).mask(settings.secrets.mask(message)));
  }
}

export async function saveProvider({ provider, models, model: typed }: Params<"provider/save">): Promise<void> {
  const [baseURL, model] = [provider.baseURL.trim(), typed.trim()];
  if (!/^https?:\/\//i.test(baseURL) || !URL.canParse(baseURL)) {
    throw new ProblemError("badAddress", `"${baseURL}" is not an address that starts with http:// or https://.`);
  }
  if (!model) throw new ProblemError("invalid", "Name the model to use.");
  // A key from the environment stays there, so only one that was typed is stored.
  const earlier = readSavedProviders().find((saved) => saved.id === provider.id && sameOrigin(saved.baseURL, baseURL));
  const apiKey = provider.apiKey?.trim() || earlier?.apiKey;
  const listed = models.some(({ id }) => id === model) ? models : [{ id: model }, ...models];
  await storeProvider(provider.id, { ...provider, baseURL, apiKey, models: listed });
  await editJsonc(userSettingsPath(), () => ({ provider: provider.id, model }));
}

export async function removeProvider(id: string): Promise<void> {
  await storeProvider(id);
  await editJsonc(userSettingsPath(), ({ provider }) =>
    provider === id ? { provider: undefined, model: undefined } : {},
  );
}
