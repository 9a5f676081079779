import { serverKeys } from "../../settings/server-keys.ts";
import type { McpServer } from "../../settings/shapes/servers.ts";
import type { Env } from "../../settings/types.ts";
import { deckPath, resolvePath } from "../../system/paths.ts";
import type { Program } from "../../system/server-process.ts";
import { type Declared, expanded, mayEnter, type Sources, suppliedVariables } from "../servers/declared.ts";

export interface Remote {
  type: "http" | "sse";
  url: string;
  headers: Record<string, string>;
  oauth: NonNullable<McpServer["oauth"]>;
}

/** All that a connection depends on, so that equal launches can share one. */
export interface Launch {
  name: string;
  /** `root` is the project's folder, which the server is told of. */
  via: (Program & { type: "stdio"; root: string }) | Remote;
  env: Env;
  timeout?: number;
  keys: string[];
  warning?: string;
}

/** Where the user's own servers run for a folder that is not trusted. */
export const neutralFolder = (): string => deckPath("empty");

/** As Claude Code spells it, since rules, hooks and skills name tools that way. */
export const serverName = ({ name, plugin }: Declared<unknown>): string =>
  safeName(plugin ? `plugin_${plugin.name}_${name}` : name);

export const safeName = (name: string): string => name.replace(/[^\w-]/g, "_");

export function launchOf(server: Declared<McpServer>, { cwd, settings }: Sources): Launch {
  const { env } = settings;
  const variables = { ...env, ...suppliedVariables(server, cwd) };
  const { config, warning } = expanded(server, variables);
  const { url = "", command = "", args = [], headers = {}, oauth = {}, timeout } = config;
  const type = config.type ?? (url ? "http" : "stdio");
  const common = { name: serverName(server), env, timeout, keys: serverKeys(server.config, variables), warning };
  if (type !== "stdio") return { ...common, via: { type: type === "sse" ? type : "http", url, headers, oauth } };
  const folder = resolvePath(mayEnter(server, settings) ? cwd : neutralFolder(), config.cwd ?? ".");
  const program = command.startsWith("~") ? resolvePath(folder, command) : command;
  return {
    ...common,
    via: { type, command: program, args, cwd: folder, root: cwd, env: { ...variables, ...config.env } },
  };
}
