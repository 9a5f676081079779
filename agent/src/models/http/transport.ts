import { request as httpRequest, type IncomingMessage } from "node:http";
import { finished } from "node:stream/promises";
import type { Env } from "../../settings/types.ts";
import { errorCode } from "../../system/files.ts";
import { connectionFor } from "./agents.ts";
import { networkProblem, proxyRefusal } from "./network-errors.ts";
import { proxyFor } from "./proxy.ts";

export interface Outgoing {
  method: string;
  headers: Record<string, string>;
  body?: string;
  /** Also ends the response's body. */
  signal: AbortSignal;
}

export interface Incoming {
  status: number;
  header(name: string): string | undefined;
  /** Reads the body to its end. If `onChunk` throws, so does this, and the connection is dropped. */
  read(onChunk: (chunk: Uint8Array) => void): Promise<void>;
}

const CONNECT_MS = 10_000;

export async function sendWithFetch(transport: typeof fetch, url: URL, outgoing: Outgoing): Promise<Incoming> {
  try {
    const response = await transport(url.href, { ...outgoing, redirect: "manual" });
    return {
      status: response.status,
      header: (name) => response.headers.get(name) ?? undefined,
      read: async (write) => response.body?.pipeTo(new WritableStream({ write }), { signal: outgoing.signal }),
    };
  } catch (error) {
    throw networkProblem(error, url);
  }
}

const incoming = (response: IncomingMessage): Incoming => ({
  status: response.statusCode ?? 0,
  header: (name) => response.headers[name]?.toString(),
  // A listener, because with a chunk per token the promises of async iteration add up.
  read: (onChunk) =>
    new Promise((resolve, reject) => {
      finished(response).then(resolve, reject);
      response.on("data", (chunk: Buffer) => {
        try {
          if (!response.destroyed) onChunk(chunk);
        } catch (error) {
          reject(error);
          response.destroy();
        }
      });
    }),
});

export const sendWithNode = async (env: Env, url: URL, outgoing: Outgoing): Promise<Incoming> =>
  incoming(await requestWithNode(env, url, outgoing));

export async function requestWithNode(env: Env, url: URL, outgoing: Outgoing): Promise<IncomingMessage> {
  const { body, signal, ...options } = outgoing;
  const proxy = proxyFor(url, env);
  const connection = await connectionFor(url, proxy, env);
  const send = url.protocol === "https:" ? (await import("node:https")).request : httpRequest;
  signal.throwIfAborted();

  return new Promise((resolve, reject) => {
    const request = send(url, { ...connection, ...options });
    let settled = false;
    // While a proxy agent connects, a destroyed request reports nothing.
    const fail = (error: unknown): void => {
      settled = true;
      clearTimeout(connecting);
      reject(networkProblem(error, url, proxy));
      request.destroy();
    };
    const connecting = setTimeout(() => fail(new Error("timed out")), CONNECT_MS);
    const abort = (): void => fail(signal.reason);
    signal.addEventListener("abort", abort);
    request.once("close", () => signal.removeEventListener("abort", abort));

    request.once("socket", (socket) => {
      if (socket.connecting) socket.once("connect", () => clearTimeout(connecting));
      else clearTimeout(connecting);
    });
    request.once("proxyConnect", ({ statusCode = 200 }: { statusCode?: number }) => {
      if (proxy && statusCode !== 200) reject(proxyRefusal(proxy, statusCode));
    });
    request.on("error", (error) => {
      // A server may close an idle connection just as we take it up again.
      const wasStale = !settled && request.reusedSocket && errorCode(error) === "ECONNRESET";
      if (wasStale) resolve(requestWithNode(env, url, outgoing));
      else fail(error);
    });
    request.once("response", (response) => {
      settled = true;
      if (proxy && response.statusCode === 407) fail(proxyRefusal(proxy, response.statusCode));
      else resolve(response);
    });
    request.end(body);
  });
}
