import { type Api, ProblemError } from "@wavedeck/protocol";
import type { Endpoint } from "../settings/types.ts";
import { isFields } from "../system/json.ts";
import { Secrets } from "../system/secrets.ts";
import { ContextOverflow, FEW_RETRIES, MANY_RETRIES, type Rejection, Setback } from "./errors.ts";
import { routeURL, shown } from "./http/address.ts";
import { parseJson } from "./json.ts";
import { isOverflow, statedWindow } from "./token-limits.ts";

const MAX_QUOTE = 400;

const SPENT =
  /insufficient[_ ](?:\w+ )?(?:quota|balance|credit|funds)|exceeded your current quota|credit balance|billing_|usage limit|spend(?:ing)? limit|budget has been|arrearage|余额不足/i;
const BAD_KEY = /api[_ -]?key.{0,20}(?:invalid|not valid|expired)|(?:invalid|incorrect|valid) api[_ -]?key/i;
const NO_MODEL =
  /model_not_found|(?:unknown|invalid|no such|not a valid) model|\bmodels?\b[^"]{0,3}.{0,120}?(?:not found|not exist)|"model: /i;

const styles: Record<Api, string> = {
  "openai-chat": "OpenAI chat completions",
  "openai-responses": "OpenAI Responses",
  anthropic: "Anthropic Messages",
};

const isPage = (text: string): boolean => /^\s*</.test(text);

/** Finds the sentence in whichever envelope it came. Routers put that of the provider under `metadata.raw`. */
function sentence(value: unknown): string | undefined {
  if (typeof value === "string") return sentence(parseJson(value)) ?? value;
  if (Array.isArray(value)) return sentence(value[0]);
  if (!isFields(value)) return undefined;
  const inner = [value.metadata, value.raw, value.error, value.message, value.detail];
  return inner.map(sentence).find(Boolean);
}

function secretsOf(endpoint: Endpoint, url: URL): Secrets {
  const headers = Object.entries(endpoint.headers).filter(([name]) => /auth|key|token|secret|cookie/i.test(name));
  const query = [...url.searchParams].filter(([name]) => !name.includes("version"));
  const values = [...headers, ...query].map(([, value]) => value.replace(/^(?:Bearer|Basic) /i, ""));
  return new Secrets([endpoint.apiKey?.trim(), url.password, ...values]);
}

function quote(endpoint: Endpoint, url: URL, body: string): string {
  const words = isPage(body) ? (/<title>([^<]*)/i.exec(body)?.[1] ?? "") : (sentence(body) ?? body);
  // Masked first: clipping could leave the start of a key.
  const line = secretsOf(endpoint, url).mask(words).replace(/\s+/g, " ").trim();
  return line && ` The server said: ${line.length > MAX_QUOTE ? `${line.slice(0, MAX_QUOTE)}…` : line}`;
}

/** For an answer that no server of this API would give. */
export function wrongEndpoint(endpoint: Endpoint, url: URL, body: string): ProblemError {
  const base = shown(routeURL(endpoint, "")).replace(/\/$/, "");
  const finding = isPage(body) ? "is a web page, not an API" : `does not speak ${styles[endpoint.api]}`;
  const remedy = /\/v\d\w*(?:\/|$)/.test(base)
    ? "Check the base URL, or choose another API style."
    : `The base URL usually ends in /v1: try ${base}/v1, or choose another API style.`;
  return new ProblemError("wrongEndpoint", `${shown(url)} ${finding}. ${remedy}${quote(endpoint, url, body)}`);
}

/** Google names the wait in the body only. */
function waitIn(body: string): number | undefined {
  const seconds = /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  return seconds ? Number(seconds) * 1000 : undefined;
}

/** Says what a refusal means and what to change. `model` is missing when the request named none. */
export function diagnose(rejection: Rejection, endpoint: Endpoint, url: URL, model?: string): ProblemError {
  const { status, body, wait = waitIn(body) } = rejection;
  const { host } = url;
  const said = quote(endpoint, url, body);

  if (isOverflow(rejection)) {
    const message = `The conversation is too long for ${model ?? host}. Compact or clear it, or use a larger context window.`;
    return new ContextOverflow(message + said, statedWindow(rejection));
  }
  // Google calls its per-minute limit a quota too.
  if (status === 402 || (SPENT.test(body) && !body.includes("PerMinute"))) {
    const message = `The quota or credit at ${host} is used up. Add to it, or choose another provider.`;
    return new Setback("quota", message + said, status === 429 && !wait ? FEW_RETRIES : 0);
  }
  if (status === 429) {
    const when = wait ? `in ${Math.ceil(wait / 1000)} s` : "later";
    return new Setback("rateLimited", `${host} is limiting requests. Try again ${when}.${said}`, MANY_RETRIES, wait);
  }
  if (status === 407) return new ProblemError("proxy", `A proxy wants a login. Set it in HTTPS_PROXY.${said}`);
  if (status === 401 || status === 403 || (status === 400 && BAD_KEY.test(body))) {
    const remedy = endpoint.apiKey ? "Check the API key, and what it may use." : "It needs an API key.";
    return new ProblemError("unauthorized", `${host} refused access (${status}). ${remedy}${said}`);
  }
  if (model && !isPage(body) && NO_MODEL.test(body)) {
    return new ProblemError("unknownModel", `${host} has no model "${model}". Choose one that it lists.${said}`);
  }
  if (status === 408 || (status >= 500 && status !== 501)) {
    return new Setback("serverError", `${host} failed (${status}). Try again later.${said}`, MANY_RETRIES, wait);
  }
  if (status < 400 || [404, 405, 501].includes(status) || isPage(body)) return wrongEndpoint(endpoint, url, body);
  const message = `${host} rejected the request (${status}). Check the model's options and the API style.`;
  return new ProblemError("rejected", message + said);
}
