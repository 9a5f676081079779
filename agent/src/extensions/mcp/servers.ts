import type { McpServer } from "../../settings/shapes/servers.ts";
import type { Declared, Sources } from "../servers/declared.ts";
import type { Lease, Trim } from "../servers/lease.ts";
import { Pool } from "../servers/pool.ts";
import { Connection } from "./connection.ts";
import { type Launch, launchOf } from "./launch.ts";
import { enabledServers } from "./switches.ts";

export interface Held {
  server: Declared<McpServer>;
  connection: Connection;
}

const pool = new Pool((launch: Launch) => new Connection(launch));

const trim: Trim = (owner, sources) =>
  pool.keepOnly(owner, sources ? enabledServers(sources).map((server) => launchOf(server, sources)) : []);

/** A folder's MCP servers by name. Those that nobody holds yet begin to connect. */
export function holdMcpServers(lease: Lease, sources: Sources): Held[] {
  lease.use(trim);
  return enabledServers(sources).map((server) => ({ server, connection: pool.hold(lease, launchOf(server, sources)) }));
}
