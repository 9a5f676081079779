import { type Preset, type Problem, ProblemError, presets, settingsLayers, toProblem } from "@wavedeck/protocol";
import { accountAt, serverRoute } from "./account.ts";
import { type Connection, GATEWAY, readSavedProviders, sameOrigin, withKnownKey } from "./providers.ts";
import { ofFolder, type Resolver, rank } from "./resolver.ts";
import type { Env, Overrides } from "./types.ts";

/** One `Name: value` per line. In double quotes a shell leaves `\n` as two characters, so that ends a line too. */
export function parseHeaders(text: string): Record<string, string> {
  const lines = text.split(/\r?\n|\\n/).map((line) => /^([\w-]+)\s*:\s*(.+)$/.exec(line.trim()));
  return Object.fromEntries(lines.flatMap((match) => (match ? [[match[1], match[2]]] : [])));
}

/** The providers that are saved, set by variables or options, or given by a login. */
export class Connections {
  readonly all: Connection[];
  readonly problems: Problem[] = [];
  /** As they are on disk, also one that another replaces. */
  readonly stored = this.readStored();

  constructor(
    private readonly resolver: Resolver,
    private readonly env: Env,
    private readonly options: Overrides,
  ) {
    const gateway = this.organisation() ?? this.gateway();
    const found = [...(gateway ? [gateway] : []), ...presets.flatMap((preset) => this.preset(preset))];
    // An option, a login or the folder's address beats a gateway that the user once saved.
    const fixed = options.baseURL || options.apiKey || gateway?.server || gateway?.ofFolder ? gateway : undefined;
    const saved = this.stored.map((provider): Connection => {
      const { id, baseURL, models } = provider;
      if (id !== fixed?.id) return { ...withKnownKey(provider, found), models, saved: true };
      return fixed.models.length === 0 && sameOrigin(baseURL, fixed.baseURL) ? { ...fixed, models } : fixed;
    });
    this.all = [...found.filter(({ id }) => !saved.some((other) => other.id === id)), ...saved];
  }

  private readStored(): ReturnType<typeof readSavedProviders> {
    try {
      return readSavedProviders();
    } catch (error) {
      this.problems.push(toProblem(error));
      return [];
    }
  }

  private organisation(): Connection | undefined {
    const server = this.resolver.get("env.WAVE_SERVER_URL")?.value;
    const account = server && !this.options.baseURL && !this.options.apiKey && accountAt(server);
    if (!account) return undefined;
    const baseURL = serverRoute(server, "/api/v1");
    return {
      id: GATEWAY,
      name: new URL(server).host,
      api: "openai-chat",
      baseURL,
      apiKey: account.SSO_TOKEN,
      headers: parseHeaders(this.secretFor(baseURL, "WAVE_CUSTOM_HEADERS", "WAVE_BASE_URL") ?? ""),
      models: this.resolver.managedModels.map((id) => ({ id })),
      saved: false,
      server,
    };
  }

  private gateway(): Connection | undefined {
    const { options } = this;
    const baseURL = options.baseURL ?? this.env.WAVE_BASE_URL?.trim();
    if (!baseURL) {
      if (options.apiKey) throw new ProblemError("invalid", "apiKey needs a baseURL, or WAVE_BASE_URL, to be sent to.");
      return undefined;
    }
    const apiKey = options.apiKey ?? this.secretFor(baseURL, "WAVE_API_KEY", "WAVE_BASE_URL");
    return {
      id: GATEWAY,
      name: URL.canParse(baseURL) ? new URL(baseURL).host : "WAVE_BASE_URL",
      api: options.api ?? "openai-chat",
      baseURL,
      apiKey,
      keyVariable: apiKey && !options.apiKey ? "WAVE_API_KEY" : undefined,
      headers: parseHeaders(this.secretFor(baseURL, "WAVE_CUSTOM_HEADERS", "WAVE_BASE_URL") ?? ""),
      models: [],
      saved: false,
      ofFolder: !options.baseURL && this.setByFolder("WAVE_BASE_URL"),
    };
  }

  private preset({ id, name, api, baseURL: usual, keyVariables, addressVariable = "" }: Preset): Connection[] {
    const variable = keyVariables.find((candidate) => this.env[candidate]?.trim());
    if (!variable) return [];
    const baseURL = this.env[addressVariable]?.trim() || usual;
    const apiKey = this.secretFor(baseURL, variable, addressVariable, usual);
    return [
      {
        id,
        name,
        // Servers that stand in for OpenAI all speak chat completions; few speak Responses.
        api: api === "openai-responses" && !sameOrigin(baseURL, usual) ? "openai-chat" : api,
        baseURL,
        apiKey,
        keyVariable: apiKey && variable,
        headers: {},
        models: [],
        saved: false,
        ofFolder: this.setByFolder(addressVariable),
      },
    ];
  }

  private setByFolder(variable: string): boolean {
    const set = this.resolver.get("env.*", variable);
    return set !== undefined && ofFolder(set);
  }

  /**
   * A secret belongs to the address that counted where it was set, and does not follow a higher layer to another
   * origin. One that was set with no address takes the user's, else the provider's usual one, else the next one up.
   */
  private secretFor(baseURL: string, variable: string, addressVariable: string, usual?: string): string | undefined {
    const secret = this.env[variable]?.trim();
    if (!secret) return undefined;
    const setAt = rank(this.resolver.get("env.*", variable)?.layer ?? "environment");
    const addresses = settingsLayers.map((_, top) => {
      const set = this.resolver.entries.findLast(
        ({ key, layer }) => key === `env.${addressVariable}` && rank(layer) <= top,
      );
      return String(set?.value ?? process.env[addressVariable] ?? "").trim();
    });
    const own = addresses[Math.max(setAt, rank("user"))];
    const givenFor = addresses[setAt] || own || usual || addresses.slice(setAt).find(Boolean) || baseURL;
    if (givenFor === baseURL || sameOrigin(givenFor, baseURL)) return secret;
    if (baseURL === this.env[addressVariable]?.trim()) {
      const message = `${variable} was set for another address, so it is not sent to the one in ${addressVariable}. Set the two in the same place, or the secret in settings.local.json.`;
      this.problems.push({ code: "settings", message });
    }
    return undefined;
  }
}
