import { join } from "node:path";
import { Mode, type PermissionMode, type Problem, toProblem } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { waveHome } from "../system/paths.ts";
import { validate } from "../system/validate.ts";
import { type JsonObject, readJsonc } from "./jsonc.ts";

export const userSettingsPath = (): string => join(waveHome(), "settings.json");

export const projectSettingsPaths = (cwd: string): string[] =>
  ["settings.json", "settings.local.json"].map((name) => join(cwd, ".wave", name));

export const TokenCount = z.int().check(z.positive());
const Name = z.string().check(z.trim());
const Fields = z.record(z.string(), z.unknown());
const Variable = z.pipe(z.union([z.string(), z.number(), z.boolean()]), z.transform(String));
const Names = z.union(
  [
    z.array(Name),
    z.pipe(
      Name,
      z.transform((name) => [name]),
    ),
  ],
  "expected a list of strings",
);

const ModelSettings = z.partial(
  z.object({
    maxInputTokens: TokenCount,
    options: Fields,
    capabilities: z.partial(z.object({ vision: z.boolean(), promptCaching: z.boolean() })),
  }),
);

export interface SettingsFile {
  provider?: string;
  model?: string;
  language?: string;
  maxInputTokens?: number;
  models: Record<string, z.infer<typeof ModelSettings> | undefined>;
  env: Record<string, string | undefined>;
  mode?: PermissionMode;
  allow: string[];
  deny: string[];
  additionalDirectories: string[];
  moreThanDenies: boolean;
  problems: Problem[];
  /** Its deny rules cannot be read, now or from an earlier version, so no tool may run. */
  unusable?: Problem;
}

const lastGood = new Map<string, SettingsFile>();

/** While a file is invalid, as in the middle of an edit, its last good values hold. */
export function readSettingsFile(path: string): SettingsFile {
  try {
    const file = interpret(path, readJsonc(path));
    lastGood.set(path, file);
    return file;
  } catch (error) {
    const problem = toProblem(error);
    return { ...(lastGood.get(path) ?? { ...interpret(path, {}), unusable: problem }), problems: [problem] };
  }
}

/** A deny rule under "Permissions" or "Deny" must not be dropped without a word, so keys match in any case. */
const lowerKeys = (json: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(json).map(([key, value]) => [key.toLowerCase(), value]));

function interpret(path: string, written: JsonObject): SettingsFile {
  const json = lowerKeys(written);
  const problems: Problem[] = [];
  const required = <T>(key: string, value: unknown, schema: z.ZodMiniType<T>): T | undefined =>
    value == null ? undefined : validate(schema, value, `${path}: ${key}`, "settings");
  // One wrong value does not void the others.
  const optional = <T>(key: string, value: unknown, schema: z.ZodMiniType<T>): T | undefined => {
    try {
      return required(key, value, schema);
    } catch (error) {
      problems.push(toProblem(error));
      return undefined;
    }
  };
  const each = <T>(key: string, schema: z.ZodMiniType<T>): Record<string, T | undefined> =>
    Object.fromEntries(
      Object.entries(optional(key, json[key], Fields) ?? {})
        .map(([name, value]) => [name, optional(`${key}.${name}`, value, schema)] as const)
        .filter(([, value]) => value !== undefined),
    );

  const permissions = lowerKeys(required("permissions", json.permissions, Fields) ?? {});
  const list = (key: string): string[] => optional(`permissions.${key}`, permissions[key.toLowerCase()], Names) ?? [];
  return {
    provider: optional("provider", json.provider, Name),
    model: optional("model", json.model, Name),
    language: optional("language", json.language, Name),
    maxInputTokens: optional("maxInputTokens", json.maxinputtokens, TokenCount),
    models: each("models", ModelSettings),
    env: each("env", Variable),
    mode: optional("permissions.permissionMode", permissions.permissionmode ?? permissions.defaultmode, Mode),
    allow: list("allow"),
    deny: required("permissions.deny", permissions.deny, Names) ?? [],
    additionalDirectories: list("additionalDirectories"),
    moreThanDenies: Object.keys({ ...json, ...permissions }).some(
      (key) => !["$schema", "permissions", "deny"].includes(key),
    ),
    problems,
  };
}
