import { toProblem } from "@wavedeck/protocol";
import type { Settings } from "../../settings/settings.ts";
import { Fetch } from "./fetch.ts";
import { Inventory, type Marketplace } from "./inventory.ts";
import { fetchFailures } from "./load.ts";
import { fetchListed, fromMarketplace, keep } from "./manage.ts";

/* What is fetched without being asked for. Each is tried once for all the sessions of a process. */

const underWay = new Map<string, Promise<void>>();

function once(task: string, work: () => Promise<void>): Promise<void> {
  const running = underWay.get(task) ?? work().finally(() => underWay.delete(task));
  underWay.set(task, running);
  return running;
}

/** Installs a plugin that the settings turn on, as a team's or an organisation's do. */
export const provide = (settings: Settings, id: string, signal: AbortSignal): Promise<void> =>
  once(`${settings.cwd} ${id}`, async () => {
    try {
      await using fetch = new Fetch(signal);
      await keep(await fromMarketplace(fetch, new Inventory(settings), id));
    } catch (error) {
      if (!signal.aborted) fetchFailures.set(id, `It could not be installed. ${toProblem(error).message}`);
    }
  });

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
