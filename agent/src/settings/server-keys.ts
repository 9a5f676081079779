import * as z from "zod/mini";
import { readCache } from "../system/files.ts";
import { deckPath } from "../system/paths.ts";
import type { Entry } from "./interpret.ts";
import type { McpServer } from "./shapes/servers.ts";
import type { Env } from "./types.ts";

/** Of a header, a variable, an option or a part of a query. */
export const KEY_NAME = /(key|token|secret|password|passwd|auth|authorization|cookie|[_-]pat)$/i;
/** A name is weak evidence, and hiding a password such as "postgres" would garble every file that has the word. */
const SHORTEST_KEY = 12;
const OPTION_OR_PATH = /^(--|[~.]?\/[\w.-]+\/|\w:\\)/;
const PASSWORD = /^[\w+]+:\/\/[^:/@]*:([^/@]+)@/;
const BEARER = /\bBearer +([\w.~+/=-]+)/i;
const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;

/** Fills in `${NAME}` and `${NAME:-fallback}`. One that is not set stays as written, and is reported. */
export function expand(text: string, env: Env, onMissing?: (name: string) => void): string {
  return text.replace(VARIABLE, (written, name: string, fallback?: string) => {
    const value = Object.hasOwn(env, name) ? env[name] : undefined;
    if (fallback !== undefined) return value || fallback;
    if (value === undefined) onMissing?.(name);
    return value ?? written;
  });
}

/** What an editor or a program hands over is used as it is. */
export const isLiteral = ({ layer }: Entry): boolean => layer === "option";

/**
 * The keys in a server's entry: values, and variables, whose names say so. Options and paths are none.
 * Without `env`, the entry is literal.
 */
export function serverKeys(server: McpServer, env?: Env): string[] {
  const { args = [], url = "", headers, oauth } = server;
  const filled = (text: string): string => (env ? expand(text, env) : text);
  const options = args.flatMap((arg, index): [string, string][] => {
    const [, name, value = args[index + 1]] = /^([\w-]+)(?:(?:=|: ?)(.*))?$/s.exec(arg) ?? [];
    return name && value && (arg.startsWith("-") || arg !== name) ? [[name, value]] : [];
  });
  const embedded = [url, ...args, ...Object.values({ ...server.env, ...headers })]
    .map(filled)
    .flatMap((text) => [PASSWORD, BEARER].flatMap((form) => form.exec(text)?.[1] ?? []));
  const variables = env ? [...JSON.stringify(server).matchAll(VARIABLE)] : [];
  const named: [string, string][] = [
    ...Object.entries({ ...server.env, ...headers, secret: oauth?.clientSecret ?? "" }),
    ...options,
    ...new URLSearchParams(url.split("?")[1]),
    ...variables.map(([written, name = ""]): [string, string] => [name, written]),
  ];
  const keys = [...namedKeys(named.map(([name, value]) => [name, filled(value)])), ...embedded.filter(isKey)];
  // A variable that is not set is no key.
  return [...new Set(keys)].filter((key) => !(env && key.includes("${")));
}

const isKey = (value: string): boolean => value.length >= SHORTEST_KEY && !OPTION_OR_PATH.test(value);

export const namedKeys = (values: [name: string, value: unknown][]): string[] =>
  values
    .filter(([name]) => KEY_NAME.test(name))
    .map(([, value]) => String(value).replace(/^(Bearer|Basic|Token) +/i, ""))
    .filter(isKey);

const SignIn = z.object({
  accessToken: z.string(),
  refreshToken: z.optional(z.string()),
  scope: z.optional(z.string()),
  client: z.looseObject({ client_id: z.string(), client_secret: z.optional(z.string()) }),
  /** The authorization server that issued the tokens, and the only one that is asked to renew them. */
  issuer: z.string(),
  metadata: z.optional(z.unknown()),
  resource: z.optional(z.string()),
});
export type StoredSignIn = z.infer<typeof SignIn>;
const SignIns = z.object({ version: z.literal(1), servers: z.record(z.string(), SignIn) });

export const signInsPath = (): string => deckPath("mcp-sign-ins.json");

/** By the hash of the server's address. */
export const storedSignIns = (): Record<string, StoredSignIn> => readCache(signInsPath(), SignIns)?.servers ?? {};

export const signInKeys = (): (string | undefined)[] =>
  Object.values(storedSignIns()).flatMap((each) => [each.accessToken, each.refreshToken, each.client.client_secret]);
