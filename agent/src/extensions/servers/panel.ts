import { homedir } from "node:os";
import { ProblemError, type Result, type ServerEntry } from "@wavedeck/protocol";
import { saveSettings } from "../../settings/save.ts";
import { Settings } from "../../settings/settings.ts";
import type { BrowserReturn } from "../../system/browser-return.ts";
import { holdLanguageServer, mayRun } from "../lsp/servers.ts";
import type { Connection } from "../mcp/connection.ts";
import type { Held } from "../mcp/servers.ts";
import { switchName } from "../mcp/switches.ts";
import { pluginsOf } from "../plugins/plugin.ts";
import { type Declared, declared, type Sources } from "./declared.ts";
import { Lease } from "./lease.ts";
import { disabledEntry, idOf, lspEntry, mcpEntry, waitingEntries } from "./listing.ts";
import { onServerChange } from "./pool.ts";

const KEPT_MS = 60_000;

const gone = (): ProblemError => new ProblemError("notFound", "This server is no longer set up.");

async function sourcesOf(cwd: string | undefined): Promise<Sources> {
  const settings = new Settings(cwd);
  return { cwd: cwd ?? homedir(), settings, plugins: await pluginsOf(settings) };
}

/** What views see of servers and do to them. It shares the very servers that a folder's sessions use. */
export class ServerPanel {
  private readonly leases = new Map<string | undefined, Lease>();
  private readonly stopListening: () => void;
  private back?: BrowserReturn<void>;

  constructor(onChange: () => void) {
    this.stopListening = onServerChange(onChange);
  }

  list(cwd: string | undefined): Promise<Result<"server/list">> {
    return this.within(cwd, (lease, sources, held) => {
      const { settings } = sources;
      const taken = new Set<string>();
      const isOff = (server: Declared<unknown>): boolean => !held.some((one) => idOf(one.server) === idOf(server));
      const disabled = declared("mcpServers", sources).filter(isOff);
      // A switch must not move its row.
      const mcp = [
        ...held.map((one) => mcpEntry(one, settings, taken)),
        ...disabled.map((server) => disabledEntry(server, settings)),
      ].toSorted((a, b) => ((a.name === b.name ? a.id < b.id : a.name < b.name) ? -1 : 1));
      const lsp = declared("lspServers", sources).map((server): ServerEntry => {
        const running = mayRun(server, sources) ? holdLanguageServer(lease, sources, server) : undefined;
        return lspEntry(server, settings, running);
      });
      return {
        mcp: [...mcp, ...waitingEntries("mcpServers", settings)],
        lsp: [...lsp, ...waitingEntries("lspServers", settings)],
      };
    });
  }

  restart(cwd: string | undefined, id: string): Promise<void> {
    return this.within(cwd, async (lease, sources, held) => {
      const server = declared("lspServers", sources).find((each) => idOf(each) === id && mayRun(each, sources));
      if (server) await holdLanguageServer(lease, sources, server).restart();
      else void find(held, id).restart();
    });
  }

  /** Off for this user in this folder. On takes back a switch for all folders too. */
  async turn(cwd: string | undefined, id: string, on: boolean): Promise<void> {
    const sources = await sourcesOf(cwd);
    const server = declared("mcpServers", sources).find((each) => idOf(each) === id);
    if (!server) throw gone();
    const change = { key: "disabledMcpServers", action: on ? "remove" : "add", value: switchName(server) } as const;
    if (cwd !== undefined) await saveSettings("local", [change], cwd);
    if (cwd === undefined || on) await saveSettings("user", [change]);
  }

  async signIn(cwd: string | undefined, id: string): Promise<string> {
    const connection = await this.within(cwd, (_lease, _sources, held) => find(held, id));
    const { tokens } = connection;
    if (!tokens) throw new ProblemError("invalid", "This server has no login.");
    // It may hold the port that this one needs.
    this.back?.cancel();
    const { beginSignIn } = await import("../mcp/sign-in.ts");
    const { url, back } = await beginSignIn(tokens, () => void connection.restart());
    this.back?.cancel();
    this.back = back;
    return url;
  }

  get attempt(): BrowserReturn<void> {
    if (this.back) return this.back;
    throw new ProblemError("notFound", "No login is under way. Start it again.");
  }

  async signOut(cwd: string | undefined, id: string): Promise<void> {
    await this.within(cwd, (_lease, _sources, held) => find(held, id).signOut());
  }

  /** Lets go of the servers that a change of settings or trust has taken away. */
  async review(): Promise<void> {
    for (const [cwd, lease] of this.leases) if (lease.isHeld) lease.rest(await sourcesOf(cwd));
  }

  async dispose(): Promise<void> {
    this.stopListening();
    this.back?.cancel();
    await Promise.all(this.leases.values().map((lease) => lease.end()));
  }

  private async within<T>(
    cwd: string | undefined,
    work: (lease: Lease, sources: Sources, held: Held[]) => T | Promise<T>,
  ): Promise<T> {
    const sources = await sourcesOf(cwd);
    const lease = this.leases.getOrInsertComputed(cwd, () => new Lease(KEPT_MS));
    const mcp = declared("mcpServers", sources).length > 0 ? await import("../mcp/servers.ts") : undefined;
    try {
      return await work(lease, sources, mcp?.holdMcpServers(lease, sources) ?? []);
    } finally {
      lease.rest(sources);
    }
  }
}

function find(held: Held[], id: string): Connection {
  const found = held.find(({ server }) => idOf(server) === id);
  if (!found) throw gone();
  return found.connection;
}
