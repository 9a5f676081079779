import { ProblemError, toProblem } from "@wavedeck/protocol";
import { realFolder } from "../../system/folder.ts";
import { type Catalogue, type Listing, placeOf, readCatalogue } from "./catalogue.ts";
import { clone } from "./clone.ts";
import { copyPlugin } from "./copy.ts";
import { findManifest, inside } from "./files.ts";
import { DIRECT } from "./inventory.ts";
import { type Contents, readPlugin } from "./manifest.ts";
import { describe, type Origin, sameOrigin } from "./origin.ts";
import { changeIndex, type Stored, Workspace } from "./store.ts";

/** A marketplace's files, ready to take plugins from. */
export interface Opened {
  origin: Origin;
  root: string;
  catalogue: Catalogue;
}

/** One operation that brings files in. Nothing that it fetches is in use until it is stored in the index. */
export class Fetch extends Workspace {
  /** Many plugins may come from one repository, and one that is down must cost one wait. */
  private readonly clones = new Map<string, Promise<{ root: string; copy: string }>>();

  constructor(private readonly signal: AbortSignal) {
    super();
  }

  /** Reads the marketplace at `root`, or fetches it anew. */
  async marketplace(origin: Origin, known?: string): Promise<Opened> {
    const { root, copy } = known ? { root: this.keep(known) } : await this.open(origin);
    const catalogue = within(origin, root, () => readCatalogue(root, origin.file));
    if (copy) {
      await changeIndex(({ marketplaces }) => ({
        marketplaces: [
          ...marketplaces.filter((each) => !sameOrigin(each.origin, origin)),
          { origin, copy, fetchedAt: Date.now() },
        ],
      }));
    }
    return { origin, root, catalogue };
  }

  async listed(id: string, listing: Listing, { origin, root, catalogue }: Opened): Promise<Stored> {
    const place = placeOf(listing, catalogue);
    const folder = place.origin ? (await this.open(place.origin)).root : root;
    const from = within(place.origin ?? origin, folder, () => inside(folder, place.path));
    within(place.origin ?? origin, folder, () => readPlugin(from, listing.name, listing));
    return { id, origin, listing, ...(await this.copy(folder, from)) };
  }

  async direct(origin: Origin): Promise<Stored> {
    const { root } = await this.open(origin);
    const lastName = ("folder" in origin ? origin.folder : origin.url).split(/[/\\:]/).findLast(Boolean);
    const { name } = within(origin, root, () => standalone(root, lastName?.replace(/\.git$/, "")));
    return { id: `${name}@${DIRECT}`, origin, ...(await this.copy(root, root)) };
  }

  private async open(origin: Origin): Promise<{ root: string; copy?: string }> {
    if ("folder" in origin) return { root: realFolder(origin.folder) };
    return this.clones.getOrInsertComputed(JSON.stringify([origin.url, origin.ref]), async () => {
      const made = this.create();
      await clone(origin, made.root, this.signal);
      return made;
    });
  }

  private async copy(folder: string, from: string): Promise<Pick<Stored, "copy" | "digest">> {
    const { copy, root } = this.create();
    return { copy, digest: await copyPlugin(folder, from, root, this.signal) };
  }
}

function standalone(root: string, name?: string): Contents {
  if (findManifest(root, "plugin.json")) return readPlugin(root, name);
  if (findManifest(root, "marketplace.json")) throw new ProblemError("invalid", "It is a marketplace: add it as one.");
  const contents = readPlugin(root, name);
  if (contents.entries.length > 0 || Object.values(contents.paths).flat().length > 0) return contents;
  throw new ProblemError("invalid", "It is no plugin: there is no plugin.json in .wave-plugin or .claude-plugin.");
}

/** Names the origin in an error, in place of a folder that is about to be deleted. */
function within<T>(origin: Origin, root: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new ProblemError("invalid", `${describe(origin)}: ${toProblem(error).message.replaceAll(root, ".")}`);
  }
}
