import { unescape as percentDecoded } from "node:querystring";
import { presets } from "@wavedeck/protocol";
import { savedToken } from "../system/token.ts";
import { storedAccount } from "./account.ts";
import { type Connections, parseHeaders } from "./connections.ts";
import type { Entry } from "./interpret.ts";
import type { Resolver } from "./resolver.ts";
import { isLiteral, namedKeys, serverKeys } from "./server-keys.ts";
import type { HookGroup } from "./shapes/hooks.ts";
import type { McpServer } from "./shapes/servers.ts";
import type { Env, Overrides } from "./types.ts";

const KEY_VARIABLES = ["WAVE_API_KEY", ...presets.flatMap((preset) => preset.keyVariables)];
const PROXY_VARIABLES = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].flatMap((name) => [name, name.toLowerCase()]);
const ADDRESS_VARIABLES = [...PROXY_VARIABLES, "WAVE_BASE_URL", "WAVE_SERVER_URL"];

function keysIn(entry: Entry, env: Env): string[] {
  const { pattern, value } = entry;
  if (pattern === "hooks.*") return hookKeys(value as HookGroup, env);
  if (pattern === "pluginConfigs.*.options") return namedKeys(Object.entries(value as object));
  if (pattern !== "mcpServers.*" && pattern !== "agents.*") return [];
  return serverKeys(value as McpServer, isLiteral(entry) ? undefined : env);
}

/** Every secret to hide. Also those that a higher layer replaces, which commands could still find in the files. */
export function knownKeys(
  resolver: Resolver,
  { all, stored }: Connections,
  options: Overrides,
  env: Env,
): (string | undefined)[] {
  const valuesOf = (name: string): string[] =>
    [process.env[name] ?? "", ...resolver.list("env.*", name)].map((value) => value.trim()).filter(Boolean);
  const { defaultHeaders = {}, subagentHeaders = {} } = options;
  const headers = [
    ...valuesOf("WAVE_CUSTOM_HEADERS").map(parseHeaders),
    defaultHeaders,
    ...Object.values(subagentHeaders),
  ];
  const providers = [...all, ...stored];
  const account = storedAccount();
  return [
    savedToken(),
    ...resolver.entries.flatMap((entry) => keysIn(entry, env)),
    account?.SSO_TOKEN,
    account?.SSO_REFRESH_TOKEN,
    ...providers.map(({ apiKey }) => apiKey),
    ...KEY_VARIABLES.flatMap(valuesOf),
    ...[...ADDRESS_VARIABLES.flatMap(valuesOf), ...providers.map(({ baseURL }) => baseURL)].flatMap(passwordForms),
    ...headers
      .flatMap(Object.entries<string>)
      .filter(([name]) => /auth|key|token|secret|cookie/i.test(name))
      .map(([, value]) => value.replace(/^(Bearer|Basic) +/i, "")),
  ];
}

/** Those of an `http` hook, whose headers may name a variable without braces. */
function hookKeys({ hooks }: HookGroup, env: Env): string[] {
  return hooks.flatMap(({ url, headers = {} }) => {
    const braced = Object.entries(headers).map(([name, value]) => [
      name,
      value.replace(/\$(\w+)/g, (_, variable) => `\${${variable}}`),
    ]);
    return url ? serverKeys({ url, headers: Object.fromEntries(braced) }, env) : [];
  });
}

/** The password in an address: as written, decoded, and as a header carries it. A short one is found by its user. */
function passwordForms(address: string): string[] {
  const [, user, password] = /^(?:\w+:\/\/)?([^:/@]*):(?!\/\/)([^/]+)@/.exec(address) ?? [];
  if (!password) return [];
  const login = `${user}:${password}`;
  return [login, password, percentDecoded(password), Buffer.from(percentDecoded(login)).toString("base64")];
}
