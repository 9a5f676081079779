import type { Entry } from "../../settings/interpret.ts";
import { ofFolder } from "../../settings/resolver.ts";
import { expand, isLiteral } from "../../settings/server-keys.ts";
import type { Settings } from "../../settings/settings.ts";
import type { LspServer, McpServer } from "../../settings/shapes/servers.ts";
import type { Env } from "../../settings/types.ts";
import { mapStrings } from "../../system/json.ts";
import { resolvePath } from "../../system/paths.ts";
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

/** Whether a setting records that the user, asked by Claude Code, turned down this server of the folder. */
export const rejects = ({ key, value }: Entry, { name, entry }: Declared<unknown>): boolean =>
  key === "disabledMcpjsonServers" && value === name && entry.pattern === "mcpServers.*" && entry.layer === "project";

/** The servers that count, lowest first. Of two with one name, the higher layer's wins, and any file beats a plugin. */
export function declared<Group extends keyof Configs>(
  group: Group,
  { settings, plugins }: Sources,
): Declared<Configs[Group]>[] {
  const among = (entries: Entry[], plugin?: Plugin): Declared<Configs[Group]>[] =>
    entries
      .filter(({ path }) => path[0] === group)
      .map((entry) => ({ name: entry.path[1] ?? "", config: entry.value as Configs[Group], entry, plugin }));
  const { entries } = settings.resolver;
  // One that was turned down must not hide the user's own of that name.
  const isRejected = (server: Declared<unknown>): number => Number(entries.some((entry) => rejects(entry, server)));
  const own = among(entries).toSorted((a, b) => isRejected(b) - isRejected(a));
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

/** A command that is a path starts at `folder`. One that begins with a variable that is not set stays as written. */
export const commandIn = (folder: string, command: string): string =>
  /^(?!\$\{).*[/\\]/.test(command) ? resolvePath(folder, command) : command;

/** What Wavedeck adds to a server's variables. */
export function suppliedVariables({ plugin }: Declared<unknown>, cwd: string): Env {
  return { WAVE_PROJECT_DIR: cwd, CLAUDE_PROJECT_DIR: cwd, ...plugin?.variables };
}

/** The entry with variables filled into all its texts, and a warning if some are not set. */
export function expanded<Config>({ config, entry }: Declared<Config>, env: Env): { config: Config; warning?: string } {
  if (isLiteral(entry)) return { config };
  const missing = new Set<string>();
  const filled = mapStrings(config, (text) => expand(text, env, (name) => missing.add(name)));
  return { config: filled, warning: missing.size > 0 ? `Not set: ${[...missing].join(", ")}.` : undefined };
}
