import { mkdirSync } from "node:fs";
import { toProblem } from "@wavedeck/protocol";
import type { Entry } from "../../settings/interpret.ts";
import type { Settings } from "../../settings/settings.ts";
import { attempt } from "../../system/attempt.ts";
import { PRIVATE_FOLDER } from "../../system/files.ts";
import type { Fields } from "../../system/json.ts";
import { mapStrings } from "../../system/json.ts";
import { type Installed, Inventory, splitId } from "./inventory.ts";
import { type Contents, readPlugin } from "./manifest.ts";
import type { Plugin } from "./plugin.ts";
import { dataPath } from "./store.ts";

export interface Loaded {
  plugins: Plugin[];
  /** By id: the plugin, unless it could not be loaded, and what is wrong with it. */
  outcomes: Map<string, { plugin?: Plugin; problems: string[] }>;
}

export const contentsOf = (inventory: Inventory, installed: Installed): Contents =>
  readPlugin(installed.root, splitId(installed.id)[0], installed.declared ?? inventory.listingOf(installed));

/** Reads every plugin that is on. One that cannot be read keeps no other from loading. */
export function loadPlugins(settings: Settings, inventory = new Inventory(settings)): Loaded {
  const outcomes: Loaded["outcomes"] = new Map();
  const owners = new Map<string, string>();
  for (const id of inventory.enabled.toSorted()) {
    try {
      const installed = inventory.installed.get(id);
      if (!installed) throw new Error(whyMissing(inventory, id));
      const contents = contentsOf(inventory, installed);
      const owner = owners.get(contents.name);
      if (owner) throw new Error(`${owner} has the same name. Turn one of them off.`);
      owners.set(contents.name, id);
      const chosen: Fields = Object.assign({}, ...settings.resolver.list("pluginConfigs.*.options", id));
      const unset = Object.entries(contents.options)
        .filter(([key, option]) => option.required && (chosen[key] ?? option.default) === undefined)
        .map(([key]) => `Its option ${key} has no value. Set it under pluginConfigs.${id}.options in the settings.`);
      outcomes.set(id, { plugin: configured(id, contents, chosen), problems: [...contents.problems, ...unset] });
    } catch (error) {
      outcomes.set(id, { problems: [toProblem(error).message] });
    }
  }
  return { plugins: [...outcomes.values()].flatMap(({ plugin }) => plugin ?? []), outcomes };
}

/** Why fetching a plugin in the background has failed in this process, by id. */
export const fetchFailures = new Map<string, string>();

function whyMissing({ marketplaces }: Inventory, id: string): string {
  const known = marketplaces.has(splitId(id)[1]);
  return (
    fetchFailures.get(id) ?? `It is turned on, but not installed${known ? "" : ", and its marketplace is unknown"}.`
  );
}

function configured(id: string, { name, root, dialect, paths, entries, options }: Contents, chosen: Fields): Plugin {
  const data = dataPath(id);
  if (entries.length > 0) attempt(() => mkdirSync(data, { recursive: true, mode: PRIVATE_FOLDER }));
  const values = new Map(Object.keys(options).map((key) => [key, String(chosen[key] ?? options[key]?.default ?? "")]));
  const variables = Object.fromEntries([
    ...["WAVE", "CLAUDE"].flatMap((program) => [
      [`${program}_PLUGIN_ROOT`, root],
      [`${program}_PLUGIN_DATA`, data],
    ]),
    ...[...values].map(([key, value]) => [`CLAUDE_PLUGIN_OPTION_${key.replace(/\W/g, "_").toUpperCase()}`, value]),
  ]);
  return { name, root, dialect, paths, entries: entries.map((entry) => withOptions(entry, values)), variables };
}

/** A hook's command goes to a shell, so it gets options only as variables. */
function withOptions(entry: Entry, values: Map<string, string>): Entry {
  if (values.size === 0 || entry.pattern === "hooks.*") return entry;
  const fill = (text: string): string =>
    text.replace(/\$\{user_config\.(\w+)\}/g, (whole, key) => values.get(key) ?? whole);
  return { ...entry, value: mapStrings(entry.value, fill) };
}
