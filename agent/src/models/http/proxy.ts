import { BlockList, isIP } from "node:net";
import { ProblemError } from "@wavedeck/protocol";
import type { Env } from "../../settings/types.ts";
import { isLoopback } from "./address.ts";

const variable = (env: Env, name: string): string => (env[name] || env[name.toUpperCase()] || "").trim();

const withoutBrackets = (host: string): string => host.replace(/^\[|\]$/g, "");

function inSubnet(host: string, network: string, bits: number): boolean {
  const version = isIP(network);
  if (!version || isIP(host) !== version || !(bits <= (version === 4 ? 32 : 128))) return false;
  const family = version === 4 ? "ipv4" : "ipv6";
  const subnet = new BlockList();
  subnet.addSubnet(network, bits, family);
  return subnet.check(host, family);
}

/** An entry of NO_PROXY is `*`, a subnet, or a domain with its subdomains and perhaps a port. */
function exempts(entry: string, url: URL): boolean {
  const host = withoutBrackets(url.hostname);
  if (entry === "*" || entry === host) return true;
  const subnet = /^(.+)\/(\d+)$/.exec(entry);
  if (subnet) return inSubnet(host, subnet[1] ?? "", Number(subnet[2]));
  const [, name = "", port] = /^\*?\.?(.*?)(?::(\d+))?$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  return name !== "" && (host === withoutBrackets(name) || host.endsWith(`.${name}`));
}

/** Reads the session's variables, not the process's, which is why no library does this. */
export function proxyFor(url: URL, env: Env): URL | undefined {
  const setting = variable(env, url.protocol === "https:" ? "https_proxy" : "http_proxy") || variable(env, "all_proxy");
  if (!setting || isLoopback(url)) return undefined;
  const exemptions = variable(env, "no_proxy").toLowerCase();
  if (exemptions.split(/[\s,]+/).some((entry) => exempts(entry, url))) return undefined;
  const address = setting.includes("://") ? setting : `http://${setting}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new ProblemError(
    "proxy",
    "The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY must look like http://host:port. SOCKS is not supported.",
  );
}
