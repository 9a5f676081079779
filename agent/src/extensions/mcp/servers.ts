import type { McpServer } from "../../settings/shapes/servers.ts";
import { type Declared, declared, type Sources } from "../servers/declared.ts";
import type { Lease, Trim } from "../servers/lease.ts";
import { Pool } from "../servers/pool.ts";
import { Connection } from "./connection.ts";
import { type Launch, launchOf, serverName } from "./launch.ts";

export interface Held {
  server: Declared<McpServer>;
  connection: Connection;
}

const pool = new Pool((launch: Launch) => new Connection(launch));

const enabled = (sources: Sources): Declared<McpServer>[] =>
  declared("mcpServers", sources)
    .filter(({ config }) => !config.disabled)
    .toSorted((a, b) => (serverName(a) < serverName(b) ? -1 : 1));

const trim: Trim = (owner, sources) =>
  pool.keepOnly(owner, sources ? enabled(sources).map((server) => launchOf(server, sources)) : []);

/** A folder's MCP servers by name. Those that nobody holds yet begin to connect. */
export function holdMcpServers(lease: Lease, sources: Sources): Held[] {
  lease.use(trim);
  return enabled(sources).map((server) => ({ server, connection: pool.hold(lease, launchOf(server, sources)) }));
}
