import {
  defaultLanguage,
  type PermissionMode,
  type Problem,
  ProblemError,
  type SettingsLayer,
  settingsDefaults,
  settingsLayers,
  toProblem,
} from "@wavedeck/protocol";
import { resolvePath } from "../system/paths.ts";
import { validate } from "../system/validate.ts";
import { ownsPolicy } from "./account.ts";
import { definitionOf, definitions, type Pattern, type ValueOf } from "./definitions.ts";
import { managedSettingsPath, readSettingsFile, type SettingsFile } from "./file.ts";
import type { Entry } from "./interpret.ts";
import { type Key, keyAt, parseKey } from "./keys.ts";
import { readStoredFiles } from "./stored.ts";
import { waitingAmong } from "./trust.ts";
import type { Env, Overrides, PermissionRules } from "./types.ts";

export interface Resolved<T = unknown> {
  /** Where the value stands: the name that was asked for, or its variable. */
  key: string;
  value: T;
  layer: SettingsLayer;
}

/** Settings that a variable can supply too. Within a layer, the key beats it. */
export const variables: Record<string, [key: string, read: (text: string) => unknown]> = {
  model: ["env.WAVE_MODEL", String],
  fastModel: ["env.WAVE_FAST_MODEL", String],
  maxInputTokens: ["env.WAVE_MAX_INPUT_TOKENS", Number],
  autoMemoryFrequency: ["env.WAVE_AUTO_MEMORY_FREQUENCY", Number],
  autoMemoryEnabled: ["env.WAVE_DISABLE_AUTO_MEMORY", (text) => !/^(1|true)$/i.test(text)],
};

const defaults: Partial<Record<Pattern, unknown>> = {
  maxInputTokens: settingsDefaults.maxInputTokens,
  "env.WAVE_MAX_OUTPUT_TOKENS": String(settingsDefaults.maxOutputTokens),
  "permissions.permissionMode": settingsDefaults.permissionMode,
  autoMemoryEnabled: settingsDefaults.autoMemoryEnabled,
  autoMemoryFrequency: settingsDefaults.autoMemoryFrequency,
  "worktree.baseRef": "fresh",
};

/** An organisation that sets one of these sets all of it. */
const MANAGED_WHOLE = ["models", "marketplaces", "enabledPlugins", "worktree"];

const SYSTEM_KEYS = [
  ...new Set([
    ...Object.keys(definitions).filter((key) => key.startsWith("env.WAVE_")),
    ...Object.values(variables).map(([key]) => key),
  ]),
].map(parseKey);

export const rank = (layer: SettingsLayer): number => settingsLayers.indexOf(layer);
export const ofFolder = ({ layer }: { layer: SettingsLayer }): boolean => layer === "project" || layer === "local";

/** Every layer as it is on disk at this moment, and the one place that decides which value counts. */
export class Resolver {
  /** What applies, lowest layer first. */
  readonly entries: Entry[];
  /** What the folder's files hold, but is left out until the user agrees. */
  readonly waiting: Entry[];
  /** The ids under the organisation's `models`, with or without fields. */
  readonly managedModels: string[];
  /** The groups that the organisation sets whole. */
  readonly managedGroups: string[];
  readonly problems: Problem[] = [];
  private readonly files: SettingsFile[] = [];

  constructor(
    readonly cwd?: string,
    overrides: Overrides = {},
  ) {
    const stored = readStoredFiles(cwd).flatMap((file) => this.take(file).entries);
    this.waiting = cwd === undefined || overrides.trustProject ? [] : waitingAmong(cwd, stored.filter(ofFolder));
    const withheld = new Set(this.waiting);
    const own = [...this.systemEntries(), ...stored.filter((entry) => !withheld.has(entry))];
    const options = optionEntries(overrides);
    // A program that names another server does not thereby lift the policy of the user's.
    const servers = [own, options].flatMap((list) => list.findLast(({ key }) => key === "env.WAVE_SERVER_URL") ?? []);
    const hasServer = servers.some(({ value }) => ownsPolicy(String(value)));
    const { entries: managed = [], groups = [] } = hasServer
      ? this.take(readSettingsFile(managedSettingsPath(), "managed"))
      : {};
    const replaced = MANAGED_WHOLE.filter((group) =>
      groups.some(([name]) => name?.toLowerCase() === group.toLowerCase()),
    );
    this.managedGroups = replaced;
    this.managedModels = [...new Set(groups.flatMap(([name, id]) => (name === "models" && id) || []))];
    this.entries = [...own.filter(({ path: [group = ""] }) => !replaced.includes(group)), ...managed, ...options];
  }

  /** The value that counts, with its layer. `name` fills the star of the pattern. */
  get<P extends Pattern>(pattern: P, name = ""): Resolved<ValueOf<P>> | undefined {
    return this.find(pattern.replace("*", () => name)) as Resolved<ValueOf<P>> | undefined;
  }

  find(name: string): Resolved | undefined {
    const [variable, read] = variables[name] ?? [];
    const direct = this.entries.findLast(({ key }) => key === name);
    const indirect = this.entries.findLast(({ key, value }) => key === variable && String(value).trim());
    const keyWins =
      direct && (name === "autoMemoryEnabled" || rank(direct.layer) >= rank(indirect?.layer ?? "default"));
    if (keyWins) return { key: name, value: direct.value, layer: direct.layer };
    if (indirect) return { key: indirect.key, value: read?.(String(indirect.value).trim()), layer: indirect.layer };
    const value = name === "language" ? systemLanguage() : defaults[name as Pattern];
    return value === undefined ? undefined : { key: name, value, layer: "default" };
  }

  /** The elements of all layers, lowest first, each once. */
  list<P extends Pattern>(pattern: P, name = ""): ValueOf<P>[] {
    const wanted = pattern.replace("*", () => name);
    const values = this.entries.flatMap(({ key, value }) => (key === wanted ? [value as ValueOf<P>] : []));
    return [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
  }

  /** The system's variables under those of the files that `include` accepts. */
  env(include: (entry: Entry) => boolean = () => true): Env {
    const set = this.entries
      .filter((entry) => entry.source && entry.path[0] === "env" && include(entry))
      .map(({ path: [, name = ""], value }): [string, string] => [name, String(value)]);
    const all = [...Object.entries(process.env), ...set];
    // Windows knows no case in these names.
    return Object.fromEntries(process.platform === "win32" ? all.map(([name, v]) => [name.toUpperCase(), v]) : all);
  }

  /** The mode for a session, given what was picked in it, if anything. */
  mode(chosen?: PermissionMode): PermissionMode {
    const { value, layer } = this.get("permissions.permissionMode") as Resolved<PermissionMode>;
    return layer === "option" ? value : (chosen ?? value);
  }

  /** Throws if some deny rules cannot be read. */
  rules(): PermissionRules {
    const unusable = this.files.find((file) => file.unusable)?.unusable;
    if (unusable)
      throw new ProblemError("settings", `${unusable.message} Fix this first: the file may hold deny rules.`);
    return {
      allow: this.list("permissions.allow"),
      deny: this.list("permissions.deny"),
      additionalDirectories: this.list("permissions.additionalDirectories")
        .filter(Boolean)
        .map((path) => resolvePath(this.cwd ?? ".", path)),
    };
  }

  private take(file: SettingsFile): SettingsFile {
    this.files.push(file);
    this.problems.push(...file.problems);
    return file;
  }

  private systemEntries(): Entry[] {
    return SYSTEM_KEYS.flatMap((key): Entry[] => {
      const [, name = ""] = key.path;
      const text = process.env[name]?.trim();
      if (!text) return [];
      try {
        const value = validate(definitionOf(key.pattern).schema, text, name, "settings");
        return [{ ...key, value, layer: "environment" }];
      } catch (error) {
        this.problems.push(toProblem(error));
        return [];
      }
    });
  }
}

function optionEntries(overrides: Overrides): Entry[] {
  const { language, provider, model, fastModel, maxInputTokens, autoMemoryEnabled, autoMemoryFrequency } = overrides;
  const servers = Object.entries(overrides.mcpServers ?? {}).map(
    ([name, value]): Entry => ({ ...(keyAt(["mcpServers", name]) as Key), value, layer: "option" }),
  );
  const values = Object.entries({
    ...{ language, provider, model, fastModel, maxInputTokens, autoMemoryEnabled, autoMemoryFrequency },
    "permissions.permissionMode": overrides.permissionMode,
    "env.WAVE_MAX_OUTPUT_TOKENS": overrides.maxTokens?.toString(),
    "env.WAVE_SERVER_URL": overrides.serverUrl,
  }).flatMap(([key, value]): Entry[] => (value === undefined ? [] : [{ ...parseKey(key), value, layer: "option" }]));
  return [...values, ...servers];
}

function systemLanguage(): string {
  const { LC_ALL, LC_MESSAGES, LANG } = process.env;
  // Asking Intl loads ICU data, which is slow, so it is left for systems with no such variable.
  const locale = (): string => (process.platform === "linux" ? "en" : Intl.DateTimeFormat().resolvedOptions().locale);
  return defaultLanguage(LC_ALL || LC_MESSAGES || LANG || locale());
}
