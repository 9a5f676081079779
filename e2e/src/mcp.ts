import { type ChildProcess, spawn } from "node:child_process";
import { hash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type RequestListener, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { repositoryRoot } from "./harness.ts";

const everything = join(repositoryRoot, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");

/** The MCP project's reference server, as an entry of `.mcp.json`. */
export const referenceServer = { command: process.execPath, args: [everything, "stdio"] };

export const typescriptServer = {
  command: process.execPath,
  args: [join(repositoryRoot, "node_modules/typescript/bin/tsc"), "--lsp", "--stdio"],
  extensionToLanguage: { ".ts": "typescript" },
  diagnosticsTimeout: 60_000,
};

/** So that a busy machine cannot make a healthy server miss its turn. */
export const PATIENT = { MCP_CONNECT_TIMEOUT_MS: "60000", MCP_TIMEOUT: "60000" };

export interface Site extends Disposable {
  origin: string;
  requests: { url: string; headers: IncomingHttpHeaders }[];
}

export async function startSite(listener: RequestListener): Promise<Site> {
  const requests: Site["requests"] = [];
  const server = createServer((incoming, response) => {
    requests.push({ url: incoming.url ?? "", headers: incoming.headers });
    listener(incoming, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

/** The reference server would listen on every interface. This puts it on a free port of loopback, and tells which. */
const ON_LOOPBACK = `
  const { Server } = require("node:http");
  const { listen } = Server.prototype;
  Server.prototype.listen = function () {
    return listen.call(this, 0, "127.0.0.1", () => process.send(this.address().port));
  };
  import(require("node:url").pathToFileURL(process.argv[1]));`;

export interface HttpReference extends Disposable {
  forward: RequestListener;
  /** It forgets its sessions. */
  restart(): Promise<void>;
}

export async function startHttpReference(home: string, mode = "streamableHttp"): Promise<HttpReference> {
  let child: ChildProcess | undefined;
  let port = 0;
  async function restart(): Promise<void> {
    child?.kill();
    child = spawn(process.execPath, ["-e", ON_LOOPBACK, everything, mode], {
      env: { HOME: home },
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    [port] = await once(child, "message");
  }
  await restart();
  const forward: RequestListener = (incoming, response) => {
    const { method, url: path, headers } = incoming;
    const onward = request({ host: "127.0.0.1", port, method, path, headers, agent: false }, (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      answer.on("error", () => response.destroy()).pipe(response);
    });
    incoming.pipe(onward.on("error", () => response.destroy()));
  };
  return { forward, restart, [Symbol.dispose]: () => void child?.kill() };
}

export interface GuardedServer extends Disposable {
  resource: Site;
  issuer: Site;
  /** Every token so far. */
  issued: string[];
  expire(what: "access" | "all"): void;
}

/** Puts a server behind OAuth, with an authorization server at another origin whose user always agrees. */
export async function guardWithOAuth(forward: RequestListener): Promise<GuardedServer> {
  const issued: string[] = [];
  const valid: { access?: string; refresh?: string; code?: string; challenge?: string | null } = {};
  const issuer: Site = await startSite(async (incoming, response) => {
    const { pathname, searchParams: query } = new URL(incoming.url ?? "", issuer.origin);
    const body = await text(incoming);
    const answer = (status: number, json: object): void =>
      void response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(json));
    if (pathname === "/register") return answer(201, { ...JSON.parse(body), client_id: "registered" });
    if (pathname === "/authorize") {
      Object.assign(valid, { code: randomUUID(), challenge: query.get("code_challenge") });
      const location = `${query.get("redirect_uri")}?code=${valid.code}&state=${query.get("state")}`;
      return void response.writeHead(302, { location }).end();
    }
    if (pathname === "/token") {
      const form = new URLSearchParams(body);
      const proved = hash("sha256", form.get("code_verifier") ?? "", "base64url") === valid.challenge;
      if (!(form.get("code") === valid.code && proved) && form.get("refresh_token") !== valid.refresh)
        return answer(400, { error: "invalid_grant" });
      const [access, refresh] = [`access-${randomUUID()}`, `refresh-${randomUUID()}`];
      Object.assign(valid, { access, refresh, code: undefined });
      issued.push(access, refresh);
      return answer(200, { token_type: "Bearer", access_token: access, refresh_token: refresh });
    }
    answer(200, {
      issuer: issuer.origin,
      authorization_endpoint: `${issuer.origin}/authorize`,
      token_endpoint: `${issuer.origin}/token`,
      registration_endpoint: `${issuer.origin}/register`,
      response_types_supported: ["code"],
      code_challenge_methods_supported: ["S256"],
    });
  });
  const resource: Site = await startSite((incoming, response) => {
    if (incoming.url === "/about") {
      const about = { resource: `${resource.origin}/mcp`, authorization_servers: [issuer.origin] };
      return void response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(about));
    }
    if (valid.access && incoming.headers.authorization === `Bearer ${valid.access}`) return forward(incoming, response);
    response.writeHead(401, { "www-authenticate": `Bearer resource_metadata="${resource.origin}/about"` }).end();
  });
  return {
    resource,
    issuer,
    issued,
    expire: (what) => void Object.assign(valid, { access: undefined }, what === "all" && { refresh: undefined }),
    [Symbol.dispose]() {
      resource[Symbol.dispose]();
      issuer[Symbol.dispose]();
    },
  };
}
