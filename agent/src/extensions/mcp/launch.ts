import { isLiteral, serverKeys } from "../../settings/server-keys.ts";
import type { McpServer } from "../../settings/shapes/servers.ts";
import type { Env } from "../../settings/types.ts";
import { deckPath, resolvePath } from "../../system/paths.ts";
import type { Program } from "../../system/server-process.ts";
import { commandIn, type Declared, expanded, mayEnter, type Sources, suppliedVariables } from "../servers/declared.ts";
import { serverName } from "./names.ts";

/** Entries written for other programs count in seconds. Like Claude Code, we pass those over. */
const SHORTEST_TIMEOUT_MS = 1000;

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

export function launchOf(server: Declared<McpServer>, { cwd, settings }: Sources): Launch {
  const { env } = settings;
  // Also in the variables, or an entry's `cwd` or arguments would lead back to code that is not trusted.
  const project = mayEnter(server, settings) ? cwd : neutralFolder();
  const variables = { ...env, ...suppliedVariables(server, project) };
  const { config, warning } = expanded(server, variables);
  const { url = "", command = "", args = [], headers = {}, oauth = {} } = config;
  const type = config.type ?? (url ? "http" : "stdio");
  const timeout = (config.timeout ?? 0) < SHORTEST_TIMEOUT_MS ? undefined : config.timeout;
  const keys = serverKeys(server.config, isLiteral(server.entry) ? undefined : variables);
  const common = { name: serverName(server), env, timeout, keys, warning };
  if (type !== "stdio") return { ...common, via: { type: type === "sse" ? type : "http", url, headers, oauth } };
  const folder = resolvePath(project, config.cwd ?? ".");
  const program = { command: commandIn(folder, command), args, cwd: folder, env: { ...variables, ...config.env } };
  return { ...common, via: { type, ...program, root: cwd } };
}
