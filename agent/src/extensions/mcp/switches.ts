import { shutsServer } from "../../permissions/mcp.ts";
import type { Entry } from "../../settings/interpret.ts";
import type { Settings } from "../../settings/settings.ts";
import type { McpServer } from "../../settings/shapes/servers.ts";
import { type Declared, declared, rejects, type Sources } from "../servers/declared.ts";
import { serverName } from "./names.ts";

/** What stands for a server in `disabledMcpServers`, as in Claude Code. */
export const switchName = ({ name, plugin }: Declared<unknown>): string =>
  plugin ? `plugin:${plugin.name}:${name}` : name;

/** The settings that keep a server from starting. */
export function switchedOffBy(server: Declared<McpServer>, { resolver }: Settings): Entry[] {
  const holds = (entry: Entry): boolean =>
    (entry.key === "disabledMcpServers" && entry.value === switchName(server)) ||
    (entry.key === "permissions.deny" && shutsServer(String(entry.value), serverName(server))) ||
    rejects(entry, server);
  return [...(server.config.disabled ? [server.entry] : []), ...resolver.entries.filter(holds)];
}

/** In the order of their tools in a request. */
export const enabledServers = (sources: Sources): Declared<McpServer>[] =>
  declared("mcpServers", sources)
    .filter((server) => switchedOffBy(server, sources.settings).length === 0)
    .toSorted((a, b) => (serverName(a) < serverName(b) ? -1 : 1));
