import { hash } from "node:crypto";
import { type LinkStatus, ProblemError, toProblem } from "@wavedeck/protocol";
import { sendWithNode } from "../models/http/transport.ts";
import { Resolver } from "../settings/resolver.ts";
import type { RemoteShell } from "./shell.ts";

export type NodeOffer = Omit<Extract<LinkStatus, { state: "needsNode" }>, "state">;

interface HostNode {
  version: string;
  /** Node's own, which under Rosetta is not the machine's. */
  platform: string;
  path: string;
}

const MOST_BYTES = 256 * 1024 * 1024;
const MOST_REDIRECTS = 5;
const SILENCE_MS = 30_000;

/**
 * Version managers set the PATH in an interactive shell only. A profile may also print, wait, start something that
 * keeps its output open, or become another shell, so it gets a file, no input, a time limit and a second try.
 */
const FIND_NODES = `for flags in "-i -l" -l; do
    "\${SHELL:-sh}" $flags -c 'echo; exec /usr/bin/env' </dev/null >"$draft/env" 2>/dev/null & login=$!
    (trap 'kill $!; exit' TERM; sleep 8 & wait $!; kill -9 $login) </dev/null >/dev/null 2>&1 & timer=$!
    wait $login 2>/dev/null || :; kill $timer 2>/dev/null || :; wait $timer 2>/dev/null || :
    found=$(LC_ALL=C sed -n 's/^PATH=//p' "$draft/env" | tail -n 1)
    [ -z "$found" ] || break
  done
  found="$found:$PATH:$remote/node-$system"
  (IFS=:; set -f; for folder in $found; do
    case $folder in /*) [ -x "$folder/node" ] || continue;; *) continue;; esac
    facts=$(PATH=$found "$folder/node" -p 'with (process) [version, platform + "-" + arch, execPath].join(" ")' </dev/null 2>/dev/null) || continue
    say "$facts"
    case $facts in v2[6-9].*|v[3-9][0-9].*) break;; esac
  done)`;

export const isRecent = ({ version }: HostNode): boolean => Number.parseInt(version.slice(1), 10) >= 26;

/** In the order of the login shell's PATH, and then the one that we installed. */
export async function findNodes(shell: RemoteShell): Promise<HostNode[]> {
  return (await shell.run(FIND_NODES)).flatMap((facts) => {
    const [, version, platform, path] = /^(v[\w.-]+) (\w+-\w+) (\/.*)$/.exec(facts) ?? [];
    return version && platform && path ? [{ version, platform, path }] : [];
  });
}

/** The version that runs here, which is known to exist and to run this build. */
export function nodeRelease(platform: string): { version: string; name: string; url: string } {
  const { version } = process;
  const mirror = (new Resolver().env().NODEJS_ORG_MIRROR || "https://nodejs.org/dist").replace(/\/+$/, "");
  const name = `node-${version}-${platform}`;
  return { version, name, url: `${mirror}/${version}/${name}.tar.gz` };
}

/** On this machine, since a host may have no way out. */
export async function downloadNode(url: string, signal: AbortSignal): Promise<Buffer> {
  const file = url.slice(url.lastIndexOf("/") + 1);
  try {
    const sums = (await download(new URL("SHASUMS256.txt", url), signal)).toString();
    const [expected] = sums.split("\n").flatMap((line) => {
      const [sum, name] = line.trim().split(/\s+\*?/);
      return name === file ? [sum] : [];
    });
    if (!expected) throw new Error("SHASUMS256.txt does not list it.");
    const archive = await download(new URL(url), signal);
    if (hash("sha256", archive) !== expected) throw new Error("Its checksum is not the one in SHASUMS256.txt.");
    return archive;
  } catch (error) {
    const remedy = "Install Node.js 26 or later on the host yourself, or name a mirror in NODEJS_ORG_MIRROR.";
    throw new ProblemError("hostSetup", `${file} was not installed. ${toProblem(error).message} ${remedy}`);
  }
}

async function download(url: URL, signal: AbortSignal, redirects = 0): Promise<Buffer> {
  const silent = new AbortController();
  using watchdog = setTimeout(() => silent.abort(), SILENCE_MS);
  const outgoing = { method: "GET", headers: {}, signal: AbortSignal.any([signal, silent.signal]) } as const;
  const response = await sendWithNode(new Resolver().env(), url, outgoing);
  const chunks: Uint8Array[] = [];
  let size = 0;
  await response.read((chunk) => {
    watchdog.refresh();
    size += chunk.length;
    if (size > MOST_BYTES) throw new Error(`It is larger than ${MOST_BYTES / 1024 / 1024} MiB.`);
    chunks.push(chunk);
  });
  if (response.status === 200) return Buffer.concat(chunks);
  const location = response.header("location");
  const next = location && new URL(location, url);
  if (next && redirects < MOST_REDIRECTS && ["https:", url.protocol].includes(next.protocol))
    return await download(next, signal, redirects + 1);
  throw new Error(`${url.host} answered ${response.status}.`);
}
