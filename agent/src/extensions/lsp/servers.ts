import type { Diagnostic } from "@wavedeck/protocol";
import type { LspServer } from "../../settings/shapes/servers.ts";
import { type Declared, declared, mayEnter, type Sources } from "../servers/declared.ts";
import type { Lease, Trim } from "../servers/lease.ts";
import { Pool } from "../servers/pool.ts";
import { LanguageServer } from "./language-server.ts";
import { type Launch, languageOf, launchOf } from "./launch.ts";

const DIAGNOSTICS_MS = 3000;

const pool = new Pool((launch: Launch) => new LanguageServer(launch));

/** Language servers run a project's build scripts and plugins, so they need its trust whoever declared them. */
export const mayRun = (server: Declared<LspServer>, { settings }: Sources): boolean =>
  mayEnter(server, settings) && (server.plugin !== undefined || !settings.withdrawn([server.entry]));

const trim: Trim = (owner, sources) => {
  const kept = sources && declared("lspServers", sources).filter((server) => mayRun(server, sources));
  return pool.keepOnly(owner, sources && kept ? kept.map((server) => launchOf(server, sources)) : []);
};

export function holdLanguageServer(lease: Lease, sources: Sources, server: Declared<LspServer>): LanguageServer {
  lease.use(trim);
  return pool.hold(lease, launchOf(server, sources));
}

export const serverFor = (sources: Sources, path: string): Declared<LspServer> | undefined =>
  declared("lspServers", sources).findLast(({ config }) => languageOf(config, path));

/** The errors and warnings in a file. Rejects if its server fails, or takes longer than an edit should wait. */
export async function diagnosticsOf(
  lease: Lease,
  sources: Sources,
  path: string,
  stop: AbortSignal,
): Promise<Diagnostic[]> {
  const server = serverFor(sources, path);
  if (!server || !mayRun(server, sources)) return [];
  const ms = server.config.diagnosticsTimeout ?? DIAGNOSTICS_MS;
  const signal = AbortSignal.any([stop, AbortSignal.timeout(ms)]);
  const { documents } = await holdLanguageServer(lease, sources, server).about(path, signal);
  return (await documents.diagnostics(path, ms, signal))
    .filter(({ severity = 1 }) => severity <= 2)
    .map(({ range, severity, message }) => ({
      line: range.start.line + 1,
      severity: severity === 2 ? "warning" : "error",
      message: typeof message === "string" ? message : message.value,
    }));
}
