import { type FileLayer, ProblemError } from "@wavedeck/protocol";
import { saveSettings } from "../../settings/save.ts";
import { Settings } from "../../settings/settings.ts";
import type { MarketplaceSource } from "../../settings/shapes/marketplaces.ts";
import { isFolder } from "../../system/folder.ts";
import { Fetch, type Opened } from "./fetch.ts";
import { Name } from "./files.ts";
import { DIRECT, Inventory, type Marketplace, splitId } from "./inventory.ts";
import { fetchFailures } from "./load.ts";
import { describe, type Origin, sameOrigin, typedOrigin } from "./origin.ts";
import { changeIndex, copyPath, type Stored, sweep } from "./store.ts";

const inventoryOf = (cwd?: string): Inventory => new Inventory(new Settings(cwd));
const managed = (what: string): ProblemError => new ProblemError("settings", `Your organisation manages ${what}.`);
const isFileLayer = (layer?: string): layer is FileLayer =>
  layer === "user" || layer === "project" || layer === "local";
const sameInstall = (a: Stored, b: Stored): boolean => a.id === b.id && sameOrigin(a.origin, b.origin);

/** Installs `name@marketplace`, a folder or a git repository, and turns it on in `layer`. Returns its id. */
export async function install(typed: string, layer: FileLayer, signal: AbortSignal, cwd?: string): Promise<string> {
  const inventory = inventoryOf(cwd);
  const source = typed.trim();
  const parts = source.split("@");
  const isId = parts.length === 2 && parts.every((part) => Name.safeParse(part).success);
  if (inventory.barred(isId ? source : `@${DIRECT}`)) throw managed("which plugins can be installed");
  await using fetch = new Fetch(signal);
  const fetched = await (isId ? fromMarketplace(fetch, inventory, source) : fetch.direct(typedOrigin(source, cwd)));
  const { id } = fetched;
  const earlier = inventory.installed.get(id)?.stored;
  if (earlier && !sameInstall(earlier, fetched)) {
    throw new ProblemError("invalid", `${id} is already installed from ${describe(earlier.origin)}. Remove it first.`);
  }
  await keep(fetched, earlier);
  if (inventory.isManaged("enabledPlugins")) return id;
  await saveSettings(layer, [{ key: `enabledPlugins.${id}`, action: "set", value: true }], cwd).catch(async (error) => {
    if (earlier) await keep(earlier);
    else await forget(fetched);
    throw error;
  });
  return id;
}

/** Fetches the plugin anew. What another program installed stays as it is, and our copy takes its place here. */
export async function update(id: string, signal: AbortSignal, cwd?: string): Promise<boolean> {
  const inventory = inventoryOf(cwd);
  const installed = inventory.installed.get(id);
  if (!installed) throw new ProblemError("notFound", `${id} is not installed.`);
  if (inventory.barred(id)) throw managed("which plugins can be installed");
  const { stored } = installed;
  await using fetch = new Fetch(signal);
  if (stored && !stored.listing) {
    const fetched = await fetch.direct(stored.origin);
    if (fetched.id !== id)
      throw new ProblemError("invalid", `It is now called ${splitId(fetched.id)[0]}. Install that.`);
    return await keep(fetched, stored);
  }
  const opened = await fetch.marketplace(stored?.origin ?? originOf(known(inventory, splitId(id)[1])));
  return await keep(await fetchListed(fetch, id, opened), stored);
}

export async function remove(id: string, cwd?: string): Promise<void> {
  const inventory = inventoryOf(cwd);
  const stored = inventory.installed.get(id)?.stored;
  if (!stored) throw new ProblemError("notFound", `Wavedeck did not install ${id}. Turn it off instead.`);
  if (inventory.isManaged("enabledPlugins") && !inventory.barred(id)) throw managed("which plugins are on");
  const key = `enabledPlugins.${id}`;
  const layers: FileLayer[] = cwd === undefined ? ["user"] : ["user", "local"];
  for (const layer of layers) await saveSettings(layer, [{ key, action: "reset" }], cwd);
  // A file that the team or Claude Code owns may still ask for it, and it would be fetched again.
  const left = new Settings(cwd).resolver.get("enabledPlugins.*", id);
  if (left?.value)
    await saveSettings(left.layer === "user" ? "user" : "local", [{ key, action: "set", value: false }], cwd);
  await forget(stored);
  await sweep();
}

/** Returns the name that the marketplace gives itself. */
export async function addMarketplace(typed: string, signal: AbortSignal, cwd?: string): Promise<string> {
  const inventory = inventoryOf(cwd);
  if (inventory.isManaged("marketplaces")) throw managed("the marketplaces");
  const origin = typedOrigin(typed, cwd);
  await using fetch = new Fetch(signal);
  const { name } = (await fetch.marketplace(origin)).catalogue;
  const earlier = inventory.marketplaces.get(name)?.origin;
  if (name === DIRECT || name === "builtin") throw new ProblemError("invalid", `The name "${name}" is reserved.`);
  if (earlier && !sameOrigin(earlier, origin)) {
    throw new ProblemError("invalid", `There is already a marketplace "${name}", from ${describe(earlier)}.`);
  }
  const source: MarketplaceSource =
    "folder" in origin
      ? { source: "directory", path: origin.folder }
      : { source: "git", url: origin.url, ref: origin.ref };
  if (!earlier) await saveSettings("user", [{ key: `marketplaces.${name}`, action: "set", value: { source } }]);
  return name;
}

export async function refreshMarketplace(name: string, signal: AbortSignal, cwd?: string): Promise<void> {
  await using fetch = new Fetch(signal);
  await fetch.marketplace(originOf(known(inventoryOf(cwd), name)));
}

/** The plugins that came from it stay installed. */
export async function removeMarketplace(name: string, cwd?: string): Promise<void> {
  const { from, origin } = known(inventoryOf(cwd), name);
  if (from === "managed") throw managed("the marketplaces");
  if (!isFileLayer(from)) throw new ProblemError("invalid", `Remove ${name} in the program that it was added in.`);
  await saveSettings(from, [{ key: `marketplaces.${name}`, action: "reset" }], cwd);
  if (!origin || "folder" in origin) return;
  await changeIndex(({ marketplaces }) => ({
    marketplaces: marketplaces.filter((each) => !sameOrigin(each.origin, origin)),
  }));
  await sweep();
}

/** The marketplace is fetched only if what we have of it does not list the plugin. */
export async function fromMarketplace(fetch: Fetch, inventory: Inventory, id: string): Promise<Stored> {
  const [name, marketplaceName] = splitId(id);
  const marketplace = known(inventory, marketplaceName);
  const origin = originOf(marketplace);
  const present = marketplace.root ? await fetch.marketplace(origin, marketplace.root).catch(() => {}) : undefined;
  const lists = present?.catalogue.listings.some((listing) => listing.name === name);
  return fetchListed(fetch, id, present && lists ? present : await fetch.marketplace(origin));
}

export function fetchListed(fetch: Fetch, id: string, opened: Opened): Promise<Stored> {
  const [name, marketplace] = splitId(id);
  const listing = opened.catalogue.listings.find((each) => each.name === name);
  if (!listing) throw new ProblemError("notFound", `The marketplace ${marketplace} has no plugin "${name}".`);
  return fetch.listed(id, listing, opened);
}

/** Puts a fetched plugin in use. False if it is the same as the earlier one, so that no session needs to reload. */
export async function keep(fetched: Stored, earlier?: Stored): Promise<boolean> {
  fetchFailures.delete(fetched.id);
  const essence = ({ digest, listing }: Stored): string => JSON.stringify([digest, listing]);
  if (earlier && isFolder(copyPath(earlier.copy)) && essence(earlier) === essence(fetched)) return false;
  await changeIndex(({ plugins }) => ({
    plugins: [...plugins.filter((each) => !sameInstall(each, fetched)), fetched],
  }));
  return true;
}

const forget = (stored: Stored): Promise<void> =>
  changeIndex(({ plugins }) => ({ plugins: plugins.filter((each) => !sameInstall(each, stored)) }));

function known({ marketplaces }: Inventory, name: string): Marketplace {
  const marketplace = marketplaces.get(name);
  if (!marketplace) throw new ProblemError("notFound", `There is no marketplace "${name}". Add it first.`);
  return marketplace;
}

function originOf({ origin, problem }: Marketplace): Origin {
  if (!origin) throw new ProblemError("invalid", String(problem));
  return origin;
}
