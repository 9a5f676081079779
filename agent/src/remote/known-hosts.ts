import type { RemoteHost } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { readJsonc, writeJson } from "../settings/jsonc.ts";
import { withLock } from "../system/lock.ts";
import { deckPath } from "../system/paths.ts";
import { validate } from "../system/validate.ts";
import { configuredHosts } from "./ssh-config.ts";
import { wslHosts } from "./wsl.ts";

const names = z._default(z.array(z.string()), () => []);
const Stored = z.object({ version: z._default(z.literal(1), 1), typed: names, connected: names });
type Stored = z.infer<typeof Stored>;

const storePath = (): string => deckPath("hosts.json");

export const storedHosts = (): Stored => validate(Stored, readJsonc(storePath()), storePath(), "settings");

/** Puts a host on the lists that are true, and takes it off those that are false. */
export function storeHost(host: string, lists: { typed?: boolean; connected?: boolean }): Promise<void> {
  return withLock("hosts", () => {
    const stored = storedHosts();
    const changed = (["typed", "connected"] as const).filter((list) => lists[list] === !stored[list].includes(host));
    for (const list of changed)
      stored[list] = lists[list] ? [...stored[list], host] : stored[list].filter((other) => other !== host);
    if (changed.length > 0) writeJson(storePath(), stored);
  });
}

/** Every host that can be picked, with where it comes from. */
export async function knownHosts(): Promise<Map<string, RemoteHost["source"]>> {
  const hosts = new Map<string, RemoteHost["source"]>();
  const lists = [
    ["config", configuredHosts()],
    ["wsl", await wslHosts()],
    ["typed", storedHosts().typed],
  ] as const;
  for (const [source, list] of lists) for (const host of list) hosts.set(host, hosts.get(host) ?? source);
  return hosts;
}
