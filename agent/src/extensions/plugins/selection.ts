import type { Problem } from "@wavedeck/protocol";
import type { Settings } from "../../settings/settings.ts";
import type { Release } from "../../system/lock.ts";
import { Inventory, type Marketplace, splitId } from "./inventory.ts";
import { fetchFailures, type Loaded, loadPlugins } from "./load.ts";
import type { Plugin } from "./plugin.ts";
import { hold } from "./store.ts";

const DAY_MS = 24 * 3_600_000;

/** When each marketplace's automatic update was last tried in this process. */
const tried = new Map<string, number>();

const signatureOf = ({ enabled, installed, settings }: Inventory): string =>
  JSON.stringify(
    enabled
      .filter((id) => installed.has(id))
      .toSorted()
      .map((id) => [installed.get(id)?.root, settings.resolver.list("pluginConfigs.*.options", id)]),
  );

/** The plugins of one session. They change only when it reloads, or when one of them loses its right to run. */
export class Selection {
  plugins: readonly Plugin[] = [];
  problems: Problem[] = [];
  private outcomes: Loaded["outcomes"] = new Map();
  private signature = "[]";
  /** A turn or a server may still be using what was loaded before, so these last as long as the session. */
  private readonly holds = new Map<string, Release>();

  load(settings: Settings): void {
    const inventory = new Inventory(settings);
    for (const id of inventory.enabled) {
      const root = inventory.installed.get(id)?.root;
      if (root && !this.holds.has(root)) this.holds.set(root, hold(root));
    }
    const { plugins, outcomes } = loadPlugins(settings, inventory);
    Object.assign(this, { plugins, outcomes, signature: signatureOf(inventory) });
    const messages = [
      ...inventory.problems.map(({ message }) => message),
      ...[...outcomes].flatMap(([id, { problems }]) => problems.map((message) => `Plugin ${id}: ${message}`)),
    ];
    this.problems = messages.map((message) => ({ code: "settings", message: settings.secrets.mask(message) }));
  }

  /**
   * Drops at once what trust or the organisation no longer allows, and says whether reloading would change more.
   * With a signal, it also starts to fetch what is missing or due.
   */
  review(settings: Settings, signal?: AbortSignal): { changed: boolean; fetching?: Promise<void> } {
    const inventory = new Inventory(settings);
    const distrusted = (id: string): boolean =>
      !inventory.enabled.includes(id) &&
      settings.resolver.waiting.some(({ key, value }) => value && key === `enabledPlugins.${id}`);
    for (const [id, { plugin }] of this.outcomes) {
      if (!plugin || !(inventory.barred(id) || distrusted(id))) continue;
      this.outcomes.delete(id);
      this.plugins = this.plugins.filter((each) => each !== plugin);
    }
    const fetching = signal && (fetchMissing(settings, signal, inventory) ?? updateDue(inventory, signal));
    return { changed: signatureOf(inventory) !== this.signature, fetching };
  }

  dispose(): void {
    for (const release of this.holds.values()) release();
    this.holds.clear();
  }
}

/** Fetches what the settings turn on from a marketplace that they declare. Undefined if there is nothing to fetch. */
export function fetchMissing(
  settings: Settings,
  signal: AbortSignal,
  inventory = new Inventory(settings),
): Promise<void> | undefined {
  const isDeclared = (id: string): unknown => settings.resolver.get("marketplaces.*", splitId(id)[1]);
  const missing = inventory.enabled.filter(
    (id) => !inventory.installed.has(id) && !fetchFailures.has(id) && isDeclared(id),
  );
  // While an index cannot be read, nobody knows what is missing.
  if (missing.length === 0 || inventory.problems.length > 0) return undefined;
  return import("./upkeep.ts").then(({ provide }) => provide(settings, missing, signal));
}

/** Once a day, for marketplaces with `autoUpdate` from which we installed a plugin that is on. */
function updateDue(inventory: Inventory, signal: AbortSignal): Promise<void> | undefined {
  const inUse = new Set(inventory.enabled.flatMap((id) => (inventory.installed.get(id)?.stored ? splitId(id)[1] : [])));
  // A project's own folder changes with every checkout, which must not put new hooks to work unasked.
  const isDue = ({ name, autoUpdate, origin, fetchedAt = 0 }: Marketplace): unknown =>
    autoUpdate &&
    origin &&
    "url" in origin &&
    inUse.has(name) &&
    Date.now() - Math.max(fetchedAt, tried.get(name) ?? 0) > DAY_MS;
  const due = [...inventory.marketplaces.values()].filter(isDue);
  if (due.length === 0) return undefined;
  for (const { name } of due) tried.set(name, Date.now());
  return import("./upkeep.ts").then(async ({ autoUpdate }) => {
    for (const marketplace of due) await autoUpdate(inventory, marketplace, signal);
  });
}
