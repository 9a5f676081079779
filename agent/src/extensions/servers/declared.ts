import type { Entry } from "../../settings/interpret.ts";
import { ofFolder } from "../../settings/resolver.ts";
import { expand } from "../../settings/server-keys.ts";
import type { Settings } from "../../settings/settings.ts";
import type { LspServer, McpServer } from "../../settings/shapes/servers.ts";
import type { Env } from "../../settings/types.ts";
import type { Plugin } from "../plugins/plugin.ts";

/** What decides which servers a folder has. */
export interface Sources {
  cwd: string;
  settings: Settings;
  plugins: readonly Plugin[];
}

interface Configs {
  mcpServers: McpServer;
  lspServers: LspServer;
}

export interface Declared<Config> {
  name: string;
  config: Config;
  entry: Entry;
  plugin?: Plugin;
}

/** The servers that count, lowest first. Of two with one name, the higher layer's wins, and any file beats a plugin. */
export function declared<Group extends keyof Configs>(
  group: Group,
  { settings, plugins }: Sources,
): Declared<Configs[Group]>[] {
  const among = (entries: Entry[], plugin?: Plugin): Declared<Configs[Group]>[] =>
    entries
      .filter(({ path }) => path[0] === group)
      .map((entry) => ({ name: entry.path[1] ?? "", config: entry.value as Configs[Group], entry, plugin }));
  const own = among(settings.resolver.entries);
  return [
    ...plugins
      .flatMap((plugin) => among(plugin.entries, plugin))
      .filter(({ name }) => !own.some((other) => other.name === name)),
    ...own.filter(({ name }, index) => own.findLastIndex((other) => other.name === name) === index),
  ];
}

/** Whether it may work in the folder, where a program such as `npx` runs whatever the folder's files say. */
export function mayEnter({ entry, plugin }: Declared<unknown>, settings: Settings): boolean {
  const chosenForIt = !plugin && (ofFolder(entry) || entry.layer === "option" || entry.forFolder);
  return chosenForIt || settings.trusted;
}

/** What Wavedeck adds to a server's variables. */
export function suppliedVariables({ plugin }: Declared<unknown>, cwd: string): Env {
  return { WAVE_PROJECT_DIR: cwd, CLAUDE_PROJECT_DIR: cwd, ...plugin?.variables };
}

/** The entry with variables filled into all its texts, and a warning if some are not set. */
export function expanded<Config>({ config, entry }: Declared<Config>, env: Env): { config: Config; warning?: string } {
  if (entry.layer === "option") return { config };
  const missing = new Set<string>();
  const fill = (_: string, value: unknown): unknown =>
    typeof value === "string" ? expand(value, env, (name) => missing.add(name)) : value;
  const filled: Config = JSON.parse(JSON.stringify(config), fill);
  return { config: filled, warning: missing.size > 0 ? `Not set: ${[...missing].join(", ")}.` : undefined };
}
