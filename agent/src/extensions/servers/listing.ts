import { isAbsolute } from "node:path";
import type { ServerEntry } from "@wavedeck/protocol";
import { settingsPaths } from "../../settings/file.ts";
import type { Entry } from "../../settings/interpret.ts";
import { serverKeys } from "../../settings/server-keys.ts";
import type { Settings } from "../../settings/settings.ts";
import type { LspServer, McpServer } from "../../settings/shapes/servers.ts";
import { withoutPasswords } from "../../settings/shown.ts";
import { Secrets } from "../../system/secrets.ts";
import { startOf } from "../../tools/clip.ts";
import type { LanguageServer } from "../lsp/language-server.ts";
import type { Held } from "../mcp/servers.ts";
import { LARGEST_SCHEMA, MOST_TOOLS, offersOf } from "../mcp/specs.ts";
import { switchedOffBy } from "../mcp/switches.ts";
import { type Declared, mayEnter } from "./declared.ts";

export const idOf = ({ entry, plugin }: Declared<unknown>): string => `${plugin?.name ?? ""}/${entry.key}`;

/** An entry that a marketplace's listing holds has no file that could be opened. */
const fileOf = ({ source = "" }: Entry): string | undefined =>
  isAbsolute(source) ? source.replace(/, line \d+$/, "") : undefined;

const joined = (settings: Settings, ...problems: (string | false | undefined)[]): string | undefined =>
  settings.secrets.mask(problems.filter(Boolean).join("\n")) || undefined;

function described(server: Declared<McpServer | LspServer>, settings: Settings): Omit<ServerEntry, "status"> {
  const { name, entry, plugin } = server;
  const config: McpServer = server.config;
  const { url, type = url ? "http" : "stdio", command, args = [] } = config;
  // Some services put the key in the path.
  const runs = type === "stdio" ? [command, ...args].join(" ") : (url ?? "").replace(/(?<=\/\/[^/?]+)[/?].*/s, "");
  return {
    id: idOf(server),
    name,
    ...(plugin ? { plugin: plugin.name } : { layer: entry.layer }),
    path: fileOf(entry),
    runs: withoutPasswords(settings.secrets.mask(new Secrets(serverKeys(config, settings.env)).mask(runs))),
  };
}

/** It can be switched on here unless something else than our own switch holds it off. */
export function disabledEntry(server: Declared<McpServer>, settings: Settings): ServerEntry {
  const { user, local } = settingsPaths(settings.cwd);
  const isSwitch = (entry: Entry): boolean =>
    entry.key === "disabledMcpServers" && [user, local].includes(fileOf(entry) ?? "");
  const holder = switchedOffBy(server, settings).find((entry) => !isSwitch(entry));
  const heldOff = holder && { key: holder === server.entry ? "disabled" : holder.key, path: fileOf(holder) };
  return { ...described(server, settings), status: "disabled", heldOff };
}

export function mcpEntry({ server, connection }: Held, settings: Settings, taken: Set<string>): ServerEntry {
  const { status, problem, launch, tools, tokens } = connection;
  const offers = offersOf(launch.name, tools, taken);
  const limits = `The limits are ${MOST_TOOLS} tools, and ${LARGEST_SCHEMA} characters for a schema.`;
  const leftOut = offers.length < tools.length && `${tools.length - offers.length} tools are left out. ${limits}`;
  return {
    ...described(server, settings),
    status,
    problem: joined(settings, launch.warning, status === "failed" && problem, leftOut),
    signedIn: tokens?.stored !== undefined,
    keptOut: launch.via.type === "stdio" && settings.cwd !== undefined && !mayEnter(server, settings),
    tools: offers.map(({ name, description }) => ({
      name,
      description: startOf(settings.secrets.mask(connection.mask(description)), 300),
    })),
  };
}

export function lspEntry(server: Declared<LspServer>, settings: Settings, running?: LanguageServer): ServerEntry {
  return {
    ...described(server, settings),
    status: running?.status ?? "untrusted",
    problem: joined(settings, running?.launch.warning, running?.problem),
    endings: Object.keys(server.config.extensionToLanguage),
  };
}

export const waitingEntries = (group: string, settings: Settings): ServerEntry[] =>
  settings.resolver.waiting
    .filter(({ path }) => path[0] === group)
    .map((entry, index) => ({
      ...described({ name: entry.path[1] ?? "", config: entry.value as McpServer, entry }, settings),
      id: `waiting ${index}`,
      status: "untrusted",
    }));
