import { Agent } from "node:http";
import type { RequestOptions } from "node:https";
import type { SecureContext } from "node:tls";
import { ProblemError } from "@wavedeck/protocol";
import type { Env } from "../../settings/types.ts";
import { readText } from "../../system/files.ts";

type Connection = RequestOptions & { secureContext?: SecureContext };

/** How long an unused connection stays open. */
const IDLE_MS = 60_000;

const connections = new Map<string, Promise<Connection>>();

/** Node has read the process's own file at start-up, so only another one needs reading. */
function sessionCertificates(env: Env): string | undefined {
  const path = env.NODE_EXTRA_CA_CERTS;
  if (!path || path === process.env.NODE_EXTRA_CA_CERTS) return undefined;
  const pem = readText(path);
  if (pem?.includes("-----BEGIN")) return pem;
  throw new ProblemError("certificate", `NODE_EXTRA_CA_CERTS names ${path}, which is missing or not a PEM file.`);
}

/** A list of our own replaces Node's, so it must repeat all that Node trusts. */
async function trustAlso(pem: string): Promise<SecureContext> {
  const { createSecureContext, rootCertificates } = await import("node:tls");
  const inherited = process.env.NODE_EXTRA_CA_CERTS && readText(process.env.NODE_EXTRA_CA_CERTS);
  return createSecureContext({ ca: [...rootCertificates, pem, ...(inherited ? [inherited] : [])] });
}

async function createConnection(secure: boolean, proxy: URL | undefined, pem: string | undefined): Promise<Connection> {
  // Stated outright, because NODE_TLS_REJECT_UNAUTHORIZED changes the default.
  const tls = { rejectUnauthorized: true, secureContext: pem ? await trustAlso(pem) : undefined };
  const options = { ...tls, keepAlive: true, timeout: IDLE_MS };
  if (!proxy) return { ...tls, agent: new (secure ? (await import("node:https")).Agent : Agent)(options) };
  if (secure) return { ...tls, agent: new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, options) };
  return { ...tls, agent: new (await import("http-proxy-agent")).HttpProxyAgent(proxy, options) };
}

/** Request options with a pool of connections, shared only among sessions that trust the same certificates. */
export function connectionFor(url: URL, proxy: URL | undefined, env: Env): Promise<Connection> {
  const secure = url.protocol === "https:";
  const pem = secure || proxy?.protocol === "https:" ? sessionCertificates(env) : undefined;
  const key = `${secure} ${proxy} ${pem}`;
  const connection = connections.get(key) ?? createConnection(secure, proxy, pem);
  connections.set(key, connection);
  return connection;
}
