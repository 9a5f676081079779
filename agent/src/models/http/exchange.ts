import { addAbortListener } from "node:events";
import { StringDecoder } from "node:string_decoder";
import { ProblemError } from "@wavedeck/protocol";
import type { Endpoint } from "../../settings/types.ts";
import { FEW_RETRIES, Rejection, Setback } from "../errors.ts";
import { shown } from "./address.ts";
import { cutOff } from "./network-errors.ts";
import { type Incoming, type Outgoing, sendWithFetch, sendWithNode } from "./transport.ts";

export interface Exchange {
  endpoint: Endpoint;
  url: URL;
  /** JSON to post. Without it, the request is a GET. */
  body?: string;
  signal: AbortSignal;
  /** The longest silence that is put up with, in milliseconds. */
  patience: number;
  /** Gets a successful response piece by piece. Returns true once it has all that it needs. */
  onText(text: string): boolean;
}

const MAX_ERROR_CHARS = 64 * 1024;
const MAX_REDIRECTS = 3;
/** After the last event, waiting this long for the end of the body keeps the connection fit for reuse. */
const LINGER_MS = 250;

function headersFor({ api, apiKey, headers }: Endpoint, url: URL, hasBody: boolean): Record<string, string> {
  const key = apiKey?.trim();
  const all: Record<string, string> = { "user-agent": "wavedeck", "accept-encoding": "identity" };
  if (hasBody) all["content-type"] = "application/json";
  // The version that every compatible server knows, and the last one that takes `temperature`.
  if (api === "anthropic") all["anthropic-version"] = "2023-06-01";
  // Gateways that speak Anthropic's format differ in which of the two headers they read.
  if (key && api === "anthropic") all["x-api-key"] = key;
  if (key && !(api === "anthropic" && url.hostname === "api.anthropic.com")) all.authorization = `Bearer ${key}`;
  for (const [name, value] of Object.entries(headers)) all[name.toLowerCase()] = value;
  if (
    Object.entries(all).some(([name, value]) => /[^\w!#$%&'*+.^`|~-]|^$/.test(name) || /[^\t -~\x80-\xff]/.test(value))
  ) {
    const message = "The API key or a custom header has a character that HTTP does not allow. Enter it again.";
    throw new ProblemError("unauthorized", message);
  }
  return all;
}

/** In milliseconds. */
function retryAfter(response: Incoming): number | undefined {
  const header = response.header("retry-after") ?? "";
  const seconds = /^[\d.]+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  const wait = Number(response.header("retry-after-ms") ?? seconds * 1000);
  return Number.isFinite(wait) ? Math.max(0, wait) : undefined;
}

async function readStart(response: Incoming): Promise<string> {
  const decoder = new StringDecoder();
  let text = "";
  const collect = (chunk: Uint8Array): void => {
    text += decoder.write(chunk);
    if (text.length >= MAX_ERROR_CHARS) throw new RangeError("Enough has been read.");
  };
  // The status tells enough when the explanation breaks off.
  await response.read(collect).catch(() => {});
  return text.slice(0, MAX_ERROR_CHARS);
}

async function open(endpoint: Endpoint, url: URL, outgoing: Outgoing, redirects = 0): Promise<Incoming> {
  const response = await (endpoint.fetch
    ? sendWithFetch(endpoint.fetch, url, outgoing)
    : sendWithNode(endpoint.env, url, outgoing));
  if (response.status >= 200 && response.status < 300) return response;
  const text = await readStart(response);
  const location = response.status < 400 && response.header("location");
  if (!location || !URL.canParse(location, url.href)) throw new Rejection(response.status, text, retryAfter(response));

  const next = new URL(location, url);
  if (next.origin === url.origin && redirects < MAX_REDIRECTS) return open(endpoint, next, outgoing, redirects + 1);
  const reason = next.origin === url.origin ? "again and again" : "where the key may not follow";
  throw new ProblemError(
    "wrongEndpoint",
    `${shown(url)} redirects to ${next.origin}, ${reason}. Correct the base URL.`,
  );
}

/** Runs one request to its end. Throws a `Rejection` when the server refuses it. */
export async function exchange({ endpoint, url, body, signal, patience, onText }: Exchange): Promise<void> {
  signal.throwIfAborted();
  const headers = headersFor(endpoint, url, body !== undefined);
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  using _stop = addAbortListener(signal, abort);
  let watchdog = setTimeout(abort, patience);
  const decoder = new StringDecoder();
  let consuming = false;
  let satisfied = false;

  function consume(chunk: Uint8Array): void {
    if (satisfied) return;
    watchdog.refresh();
    consuming = true;
    satisfied = onText(decoder.write(chunk));
    consuming = false;
    if (!satisfied) return;
    clearTimeout(watchdog);
    watchdog = setTimeout(abort, LINGER_MS);
  }

  try {
    const method = body ? "POST" : "GET";
    const response = await open(endpoint, url, { method, headers, body, signal: controller.signal });
    await response.read(consume);
    controller.signal.throwIfAborted();
  } catch (error) {
    signal.throwIfAborted();
    if (satisfied) return;
    if (consuming || error instanceof Rejection) throw error;
    if (controller.signal.aborted) {
      const message = `${url.host} sent nothing for ${patience / 1000} s. Check that the server is working.`;
      throw new Setback("stalled", message, FEW_RETRIES);
    }
    throw error instanceof ProblemError ? error : cutOff(url);
  } finally {
    clearTimeout(watchdog);
  }
}
