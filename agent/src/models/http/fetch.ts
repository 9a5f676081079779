import type { IncomingMessage } from "node:http";
import { pipeline, Readable } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { toProblem } from "@wavedeck/protocol";
import type { Env } from "../../settings/types.ts";
import { requestWithNode } from "./transport.ts";

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

const BODILESS = [204, 205, 304];

/** Some servers compress although they were asked not to. */
function bodyOf(response: IncomingMessage): Readable {
  const coding = response.headers["content-encoding"]?.toLowerCase() ?? "";
  if (!["br", "gzip", "deflate"].includes(coding)) return response;
  return pipeline(response, coding === "br" ? createBrotliDecompress() : createUnzip(), () => {});
}

/** A `fetch` that uses a session's proxy and certificates, and follows no redirect. */
export const fetchWith =
  (env: Env): Fetch =>
  async (url, { method = "GET", headers, body, signal } = {}) => {
    const request = new Request(url, { method, headers, body });
    const response = await requestWithNode(env, new URL(url), {
      method,
      headers: { "user-agent": "wavedeck", "accept-encoding": "identity", ...Object.fromEntries(request.headers) },
      body: body ? await request.text() : undefined,
      signal: signal ?? request.signal,
    }).catch((error) => {
      signal?.throwIfAborted();
      // The explanations are worded for a model's server.
      throw new Error(toProblem(error).message.replaceAll("base URL", "address").replace("the model's", "the"));
    });
    const { statusCode: status = 0, headersDistinct } = response;
    // Some sites turn robots away with 999, which a `Response` cannot hold.
    if (status > 599) {
      response.destroy();
      throw new Error(`${new URL(url).host} answered with the status ${status}.`);
    }
    const pairs = Object.entries(headersDistinct).map(([name, values = []]): [string, string] => [
      name,
      values.join(", "),
    ]);
    if (BODILESS.includes(status)) response.resume();
    const stream = BODILESS.includes(status) ? null : (Readable.toWeb(bodyOf(response)) as ReadableStream);
    return new Response(stream, { status, headers: pairs });
  };

/** The start of a body. If it is `cut`, there was more, which is not downloaded. */
export async function readUpTo(mostBytes: number, { body }: Response): Promise<{ bytes: Buffer; cut: boolean }> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > mostBytes) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, mostBytes)), cut: size > mostBytes };
}
