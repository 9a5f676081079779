import { type Api, ProblemError } from "@wavedeck/protocol";
import type { Endpoint } from "../../settings/types.ts";

export const replyRoutes: Record<Api, string> = {
  "openai-chat": "/chat/completions",
  "openai-responses": "/responses",
  anthropic: "/messages",
};

const PASTED_ROUTE = /\/(?:chat\/completions|responses|messages|(?<=\/v1\/)models)$/;

export const isLoopback = ({ hostname }: URL): boolean =>
  /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f\w\w:\w+\])$/.test(hostname);

const PRIVATE_V4 = /^(?:10\.\d+|192\.168|169\.254|172\.(?:1[6-9]|2\d|3[01]))\.\d+\.\d+$/;
/** Unique local, link-local, and IPv4 in disguise. */
const PRIVATE_V6 = /^\[(?:f[cd]\w\w|fe[89ab]\w|::ffff):/;
const PRIVATE_NAME = /^(?:[\w-]+|.+\.(?:local|lan))\.?$/;

/** On this machine or a private network, where models run on modest hardware and seldom behind TLS. */
export const isNearby = (url: URL): boolean =>
  isLoopback(url) || [PRIVATE_V4, PRIVATE_V6, PRIVATE_NAME].some((form) => form.test(url.hostname));

function parseAddress(typed: string): URL {
  const hasScheme = typed.includes("://");
  const address = hasScheme ? typed : `http://${typed}`;
  if (!/^https?:/i.test(address) || !URL.canParse(address)) {
    throw new ProblemError("badAddress", "The base URL is not a web address. Write it like https://host/v1.");
  }
  const url = new URL(address);
  return hasScheme || isNearby(url) ? url : new URL(`https://${typed}`);
}

/** The address of a route, from a base URL as someone typed or pasted it. */
export function routeURL({ baseURL, api }: Endpoint, route: string): URL {
  const url = parseAddress(baseURL.trim());
  const typed = url.pathname.replace(/\/+$/, "");
  const base = typed.replace(PASTED_ROUTE, "");
  // Anthropic's own tools take the address without the version.
  const version = api === "anthropic" && base === typed && !base.endsWith("/v1") ? "/v1" : "";
  url.pathname = base + version + route;
  return url;
}

/** Without the credentials and the query, which may hold a key. */
export const shown = (url: URL): string => url.origin + url.pathname;
