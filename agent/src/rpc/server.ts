import { createHmac, hash, randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { limits, ProblemError } from "@wavedeck/protocol";
import { type WebSocket, WebSocketServer } from "ws";
import { errorCode } from "../system/files.ts";
import { serverToken } from "../system/token.ts";
import type { Hub } from "./hub.ts";
import { Peer } from "./peer.ts";

/** The same port each time lets an open page find a restarted agent. */
const USUAL_PORT = 7317;

export interface WebServer {
  url: string;
  /** Leads to `url` once. Other users can read a browser's command line, so the token must not be on it. */
  oneTimeUrl: string;
}

/** `proxies` are the hosts at which the user's own HTTPS proxy serves us. */
export async function serveWeb(
  hub: Hub,
  assets: RequestListener,
  wantedPort?: number,
  proxies: string[] = [],
): Promise<WebServer> {
  const token = await serverToken();
  let ticket: string | undefined = randomBytes(24).toString("hex");
  const server = createServer();
  const port = await listen(server, wantedPort);
  const addresses = [
    ...["127.0.0.1", "localhost", "[::1]"].map((name) => new URL(`http://${name}:${port}`)),
    ...proxies.map((host) => new URL(`https://${host}`)),
  ];

  /** The request's address, unless another site made the request or rebound its own name to this machine. */
  function ownUrl({ url = "/", headers: { host = "", origin } }: IncomingMessage): URL | undefined {
    const own = addresses.some((each) => each.host === host.toLowerCase() && (origin ?? each.origin) === each.origin);
    return own && URL.canParse(url, `http://${host}`) ? new URL(url, `http://${host}`) : undefined;
  }

  server.on("request", (request, response) => {
    const url = ownUrl(request);
    if (!url) {
      response.writeHead(403).end("Wavedeck answers only at its own address.\n");
    } else if (url.pathname === "/proof") {
      // The page checks this before it sends the token, as anyone could have taken the port of a stopped agent.
      const proof = createHmac("sha256", token).update(`${request.headers.host}\n${url.searchParams.get("nonce")}`);
      response.writeHead(200, { "content-type": "text/plain", "cache-control": "no-store" }).end(proof.digest("hex"));
    } else if (ticket && matches(url.searchParams.get("ticket"), ticket)) {
      ticket = undefined;
      response.writeHead(302, { location: `/?token=${token}` }).end();
    } else {
      assets(request, response);
    }
  });

  const sockets = new WebSocketServer({ noServer: true, maxPayload: limits.frame });
  server.on("upgrade", (request, socket, head) => {
    socket.on("error", () => {});
    const url = ownUrl(request);
    if (url && matches(url.searchParams.get("token"), token)) {
      sockets.handleUpgrade(request, socket, head, (webSocket) => serveSocket(hub, webSocket));
    } else {
      socket.end(`HTTP/1.1 ${url ? "401 Unauthorized" : "403 Forbidden"}\r\nConnection: close\r\n\r\n`);
    }
  });

  const origin = `http://127.0.0.1:${port}`;
  return { url: `${origin}/?token=${token}`, oneTimeUrl: `${origin}/?ticket=${ticket}` };
}

function serveSocket(hub: Hub, socket: WebSocket): void {
  const peer = new Peer(hub, (text) => new Promise((resolve) => socket.send(text, () => resolve())));
  socket.on("message", (data) => peer.receive(data.toString()));
  // After an error, such as an oversized frame, ws closes the socket with a code that says why.
  socket.on("error", () => {}).on("close", () => peer.close());
}

function matches(given: string | null, secret: string): boolean {
  const digest = (text: string): Buffer => hash("sha256", text, "buffer");
  return given !== null && timingSafeEqual(digest(given), digest(secret));
}

async function listen(server: Server, wantedPort: number | undefined): Promise<number> {
  try {
    await once(server.listen(wantedPort ?? USUAL_PORT, "127.0.0.1"), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (wantedPort === undefined) return listen(server, 0);
    const cause = errorCode(error) === "EADDRINUSE" ? "it is in use" : (error as Error).message;
    throw new ProblemError("invalid", `Cannot listen on port ${wantedPort}: ${cause}. Choose another with --port.`);
  }
}
