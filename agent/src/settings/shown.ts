import type { SettingValue } from "@wavedeck/protocol";
import { mapStrings } from "../system/json.ts";
import { MASK } from "../system/secrets.ts";
import { definitionOf, definitions } from "./definitions.ts";
import { type Resolved, variables } from "./resolver.ts";
import { KEY_NAME } from "./server-keys.ts";
import type { Settings } from "./settings.ts";

const SECRET_NAME = /^env\..*(key|token|secret|password|passwd|credentials?|auth|headers)$/i;
const NAMES_VARIABLE = /\$(\{|[A-Z_][A-Z\d_]*$)/;

/** Git hosts also take a token in place of the user's name. */
export const withoutPasswords = (text: string): string =>
  text.replace(/(?<=:\/\/[\w.%-]*:)[\w.%~+=!-]+(?=@)|(?<=https?:\/\/)[\w-]{20,}(?=[\w:-]*@)/g, MASK);

/** A value as people may see it. */
export function shown({ secrets }: Settings, { key, value, layer }: Resolved): SettingValue {
  if (SECRET_NAME.test(key)) return { key, value: MASK, layer };
  // A server that waits for trust has no known keys yet, and they must not be able to hide its command.
  const isKey = (text: string, name: string): boolean =>
    /^(mcpServers|agents|hooks|pluginConfigs)\./.test(key) && KEY_NAME.test(name) && !NAMES_VARIABLE.test(text);
  const hide = (text: string, name: string): string =>
    isKey(text, name) ? MASK : withoutPasswords(secrets.mask(text));
  return { key, value: mapStrings(value, hide), layer };
}

const standIns = Object.values(variables).map(([key]) => key);
const GATEWAY_VARIABLES = ["WAVE_BASE_URL", "WAVE_API_KEY", "WAVE_CUSTOM_HEADERS"];

/** Every single value that counts, by name, defaults included. */
export function shownValues(settings: Settings): Record<string, SettingValue> {
  const { resolver } = settings;
  const fixed = Object.keys(definitions).filter((pattern) => !pattern.includes("*"));
  const lists = new Set(resolver.entries.filter(({ pattern }) => definitionOf(pattern).list).map(({ key }) => key));
  const names = [
    ...fixed,
    ...GATEWAY_VARIABLES.map((name) => `env.${name}`),
    ...resolver.entries.map(({ key }) => key),
  ];
  const fallback = (key: string): Resolved | undefined => {
    const variable = key.startsWith("env.") && process.env[key.slice("env.".length)];
    if (variable && !(key in definitions)) return { key, value: variable, layer: "environment" };
    const main = key === "fastModel" && resolver.find("model");
    return main ? { key, value: main.value, layer: "default" } : undefined;
  };
  return Object.fromEntries(
    names
      .filter((name) => name !== "$schema" && !lists.has(name) && !standIns.includes(name))
      .flatMap((name) => {
        const found = resolver.find(name) ?? fallback(name);
        return found ? [[name, shown(settings, found)]] : [];
      }),
  );
}

/** Every element of every list, lowest layer first. */
export function shownLists(settings: Settings): SettingValue[] {
  return settings.resolver.entries
    .filter(({ pattern }) => definitionOf(pattern).list)
    .map((entry) => ({ ...shown(settings, entry), ...(entry.dialect === "claude" && { ofClaude: true }) }));
}
