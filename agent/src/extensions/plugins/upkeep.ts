import { toProblem } from "@wavedeck/protocol";
import type { Settings } from "../../settings/settings.ts";
import { Fetch } from "./fetch.ts";
import { Inventory, type Marketplace } from "./inventory.ts";
import { fetchFailures } from "./load.ts";
import { fetchListed, fromMarketplace, keep } from "./manage.ts";

/* What is fetched without being asked for. Each is tried once for all the sessions of a process. */

const underWay = new Map<string, Promise<void>>();

/** Installs plugins that the settings turn on, as a team's or an organisation's do. */
export function provide(settings: Settings, ids: string[], signal: AbortSignal): Promise<void> {
  const task = `${settings.cwd} ${ids}`;
  return underWay.getOrInsertComputed(task, () =>
    installEach(settings, ids, signal).finally(() => underWay.delete(task)),
  );
}

async function installEach(settings: Settings, ids: string[], signal: AbortSignal): Promise<void> {
  await using fetch = new Fetch(signal);
  for (const id of ids) {
    try {
      // Another session, or the last round, may have fetched it or its marketplace.
      const inventory = new Inventory(settings);
      if (!inventory.installed.has(id)) await keep(await fromMarketplace(fetch, inventory, id));
    } catch (error) {
      if (!signal.aborted) fetchFailures.set(id, `It could not be installed. ${toProblem(error).message}`);
    }
  }
}

/** Updates a marketplace and what we installed from it. Whatever fails stays as it is. */
export async function autoUpdate(
  inventory: Inventory,
  { name, origin }: Marketplace,
  signal: AbortSignal,
): Promise<void> {
  await using fetch = new Fetch(signal);
  const opened = origin && (await fetch.marketplace(origin).catch(() => {}));
  for (const { id, stored } of inventory.installed.values()) {
    if (!opened || !stored || !id.endsWith(`@${name}`)) continue;
    await Promise.try(async () => keep(await fetchListed(fetch, id, opened), stored)).catch(() => {});
  }
}
