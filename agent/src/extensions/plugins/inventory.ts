import { homedir } from "node:os";
import { type Problem, type SettingsLayer, toProblem } from "@wavedeck/protocol";
import { mainCheckout } from "../../settings/main-checkout.ts";
import { ofFolder } from "../../settings/resolver.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Marketplace as Declaration, MarketplaceSource } from "../../settings/shapes/marketplaces.ts";
import { attempt } from "../../system/attempt.ts";
import { type Catalogue, type Listing, readCatalogue } from "./catalogue.ts";
import { marketplaceOrigin, type Origin, sameOrigin } from "./origin.ts";
import { type ForeignMarketplace, installsOf, marketplacesOf, type Program } from "./others.ts";
import { copyPath, type Index, readIndex, type Stored } from "./store.ts";

/** In an id, this stands in for the marketplace of a plugin that came straight from a folder or a repository. */
export const DIRECT = "direct";

export const splitId = (id: string): [name: string, marketplace: string] => {
  const [name = "", marketplace = ""] = id.split("@");
  return [name, marketplace];
};

export interface Installed {
  id: string;
  root: string;
  by: Program | "wavedeck";
  stored?: Stored;
  declared?: object;
}

export interface Marketplace {
  name: string;
  /** The layer of the settings that declare it, or the program that knows it. */
  from: SettingsLayer | Program;
  autoUpdate?: boolean;
  /** Why it has no origin. */
  problem?: string;
  origin?: Origin;
  /** Where its files are, once it has been fetched. */
  root?: string;
  fetchedAt?: number;
}

const programs = ["claude", "wave"] satisfies Program[];

/** The plugins and marketplaces on this machine at one moment, as one folder's settings see them. */
export class Inventory {
  readonly problems: Problem[] = [];
  readonly marketplaces = new Map<string, Marketplace>();
  readonly installed = new Map<string, Installed>();
  /** The ids that are on, installed or not. */
  readonly enabled: string[];
  private readonly index: Index;
  private readonly catalogues = new Map<string, Catalogue>();
  private readonly foreign = new Map<Program, ForeignMarketplace[]>();

  constructor(readonly settings: Settings) {
    this.index = this.read(readIndex) ?? { plugins: [], marketplaces: [] };
    const switches = settings.resolver.entries.filter(({ pattern }) => pattern === "enabledPlugins.*");
    const states = new Map(switches.map(({ path: [, id = ""], value }) => [id, value]));
    // Those built into Wave exist nowhere else.
    this.enabled = [...states.keys()].filter((id) => states.get(id) && !id.endsWith("@builtin") && !this.barred(id));
    this.findMarketplaces();
    this.findInstalled(states);
  }

  isManaged(group: "enabledPlugins" | "marketplaces"): boolean {
    return this.settings.resolver.managedGroups.includes(group);
  }

  /** Where the organisation lists the marketplaces, only their plugins run, and those that it turns on itself. */
  barred(id: string): boolean {
    const { resolver } = this.settings;
    if (this.isManaged("enabledPlugins")) return !resolver.get("enabledPlugins.*", id)?.value;
    return this.isManaged("marketplaces") && !resolver.get("marketplaces.*", splitId(id)[1]);
  }

  catalogue(root: string, origin?: Origin): Catalogue {
    const catalogue = this.catalogues.get(root) ?? readCatalogue(root, origin?.file);
    this.catalogues.set(root, catalogue);
    return catalogue;
  }

  /** Its entry in the marketplace, which may be all that defines it. Claude Code's is in that program's clone. */
  listingOf({ id, by, stored }: Installed): Listing | undefined {
    const [name, marketplace] = splitId(id);
    const root = by === "claude" && this.foreign.get(by)?.find((each) => each.name === marketplace)?.root;
    return root ? attempt(() => this.catalogue(root).listings.find((each) => each.name === name)) : stored?.listing;
  }

  private findMarketplaces(): void {
    const { resolver, cwd } = this.settings;
    for (const program of programs) {
      const known = this.read(() => marketplacesOf(program)) ?? [];
      this.foreign.set(program, known);
      if (this.isManaged("marketplaces")) continue;
      for (const { name, source } of known) this.addMarketplace({ name, from: program }, source, homedir());
    }
    for (const entry of resolver.entries.filter(({ pattern }) => pattern === "marketplaces.*")) {
      const { source, autoUpdate } = entry.value as Declaration;
      const base = cwd !== undefined && ofFolder(entry) ? mainCheckout(cwd) : homedir();
      const from = entry.dialect === "claude" ? "claude" : entry.layer;
      this.addMarketplace({ name: entry.path[1] ?? "", from, autoUpdate }, source, base);
    }
  }

  private addMarketplace(marketplace: Marketplace, source: MarketplaceSource, base: string): void {
    const twin = this.foreign.get("claude")?.find((each) => JSON.stringify(each.source) === JSON.stringify(source));
    try {
      const origin = marketplaceOrigin(source, base);
      const clone = this.index.marketplaces.find((each) => sameOrigin(each.origin, origin));
      const root = "folder" in origin ? origin.folder : clone ? copyPath(clone.copy) : twin?.root;
      this.marketplaces.set(marketplace.name, { ...marketplace, origin, root, fetchedAt: clone?.fetchedAt });
    } catch (error) {
      this.marketplaces.set(marketplace.name, { ...marketplace, problem: toProblem(error).message });
    }
  }

  /** Later ones win: ours over Wave's over Claude Code's, and one for this project over one for the user. */
  private findInstalled(mentioned: Map<string, unknown>): void {
    const { cwd } = this.settings;
    const here = cwd === undefined ? [] : [cwd, mainCheckout(cwd)];
    const fit = ({ project }: { project?: string | null }): number => (project ? (here.includes(project) ? 2 : 0) : 1);
    for (const by of programs) {
      const installs = (this.read(() => installsOf(by)) ?? []).filter((each) => fit(each) || mentioned.has(each.id));
      for (const each of installs.toSorted((a, b) => fit(a) - fit(b))) this.installed.set(each.id, { ...each, by });
    }
    for (const stored of this.index.plugins) {
      const { id, copy, origin } = stored;
      // Two projects may give one name to different marketplaces.
      const declared = this.marketplaces.get(splitId(id)[1])?.origin;
      if (declared && !sameOrigin(declared, origin)) continue;
      this.installed.set(id, { id, root: copyPath(copy), by: "wavedeck", stored });
    }
  }

  private read<T>(file: () => T): T | undefined {
    try {
      return file();
    } catch (error) {
      this.problems.push(toProblem(error));
      return undefined;
    }
  }
}
