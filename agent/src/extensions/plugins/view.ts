import { sep } from "node:path";
import { type MarketplaceInfo, type PluginInfo, type PluginsView, toProblem } from "@wavedeck/protocol";
import { Settings } from "../../settings/settings.ts";
import { attempt } from "../../system/attempt.ts";
import { mapStrings } from "../../system/json.ts";
import { Inventory, type Marketplace, splitId } from "./inventory.ts";
import { contentsOf, type Loaded, loadPlugins } from "./load.ts";
import type { Contents } from "./manifest.ts";
import { describe } from "./origin.ts";

/** All that the Plugins tab shows. Nothing is fetched for it. */
export function pluginsView(cwd?: string): PluginsView {
  const settings = new Settings(cwd);
  const inventory = new Inventory(settings);
  const { outcomes } = loadPlugins(settings, inventory);
  const waiting = settings.resolver.waiting.flatMap(({ pattern, path: [, id], value }) =>
    pattern === "enabledPlugins.*" && value && id ? id : [],
  );
  const ids = new Set([...inventory.installed.keys(), ...inventory.enabled, ...waiting]);
  const { secrets } = settings;
  const view: PluginsView = {
    plugins: [...ids].sort().map((id) => pluginInfo(inventory, id, outcomes, waiting.includes(id))),
    marketplaces: [...inventory.marketplaces.values()].map((each) => marketplaceInfo(inventory, each)),
    problems: inventory.problems,
    managed: { plugins: inventory.isManaged("enabledPlugins"), marketplaces: inventory.isManaged("marketplaces") },
  };
  return mapStrings(view, (text) => secrets.mask(text));
}

function pluginInfo(inventory: Inventory, id: string, outcomes: Loaded["outcomes"], waits: boolean): PluginInfo {
  const installed = inventory.installed.get(id);
  const outcome = outcomes.get(id);
  let contents: Contents | undefined;
  let problems: string[];
  try {
    contents = installed && contentsOf(inventory, installed);
    problems = contents?.problems ?? [];
  } catch (error) {
    problems = [toProblem(error).message];
  }
  const [name, marketplace] = splitId(id);
  const offered = attempt(() =>
    offersOf(inventory, inventory.marketplaces.get(marketplace)).find((each) => each.name === name),
  );
  const listed = installed && inventory.listingOf(installed);
  const switches = inventory.settings.resolver.entries.filter(({ key }) => key === `enabledPlugins.${id}`);
  const off = inventory.barred(id) ? "barred" : waits ? "waiting" : "off";
  return {
    id,
    name,
    source: installed?.stored && !listed ? describe(installed.stored.origin) : marketplace,
    version: contents?.version,
    newer: listed?.version && offered?.version !== listed.version ? offered?.version : undefined,
    description: contents?.description ?? offered?.description,
    installedBy: installed?.by,
    root: installed?.root,
    status: outcome ? (outcome.plugin ? "on" : installed ? "failed" : "missing") : off,
    switches: Object.fromEntries(switches.map(({ layer, value }) => [layer, value])),
    provides: contents ? kindsOf(contents) : [],
    problems: (outcome?.problems ?? problems).map((text) =>
      installed ? text.replace(installed.root + sep, "") : text,
    ),
  };
}

const kindsOf = ({ paths, entries }: Contents): PluginInfo["provides"] =>
  [
    ...Object.entries(paths).flatMap(([kind, places]) => (places.length > 0 ? kind : [])),
    ...new Set(entries.map(({ path: [group] }) => group)),
  ] as PluginInfo["provides"];

function offersOf(inventory: Inventory, marketplace?: Marketplace): NonNullable<MarketplaceInfo["offers"]> {
  const listings = marketplace?.root ? inventory.catalogue(marketplace.root, marketplace.origin).listings : [];
  return listings.map(({ name, description, version }) => ({ name, description, version }));
}

function marketplaceInfo(inventory: Inventory, marketplace: Marketplace): MarketplaceInfo {
  const { name, from, origin, root, problem } = marketplace;
  const info: MarketplaceInfo = { name, from, source: origin && describe(origin), problems: problem ? [problem] : [] };
  try {
    if (!root) return info;
    return { ...info, offers: offersOf(inventory, marketplace), problems: inventory.catalogue(root, origin).problems };
  } catch (error) {
    return { ...info, problems: [toProblem(error).message] };
  }
}
