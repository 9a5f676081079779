import { posix } from "node:path";
import { ProblemError, toProblem } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { validate } from "../../system/validate.ts";
import { findManifest, inside, Label, Name, readObject } from "./files.ts";
import { gitOrigin, isGitUrl, type Origin, unsupported } from "./origin.ts";

const optional = z.optional(z.string());

/** It may also hold any field of a plugin's manifest. */
export const Listing = z.looseObject({
  name: Name,
  description: Label,
  version: Label,
  source: z.union([
    z.string(),
    z.object({ source: z.string(), repo: optional, url: optional, path: optional, ref: optional, sha: optional }),
  ]),
});
export type Listing = z.infer<typeof Listing>;

const CatalogueFile = z.object({
  name: Name,
  metadata: z.nullish(z.object({ pluginRoot: optional })),
  plugins: z.array(z.unknown()),
});

/** What a marketplace offers. */
export interface Catalogue {
  name: string;
  pluginRoot: string;
  listings: Listing[];
  /** Entries that were left out. */
  problems: string[];
}

export function readCatalogue(root: string, file?: string): Catalogue {
  const path = file ? inside(root, file) : findManifest(root, "marketplace.json")?.path;
  if (!path) {
    const advice = findManifest(root, "plugin.json") ? " It is a plugin: install it instead." : "";
    throw new ProblemError("invalid", `There is no marketplace.json in .wave-plugin or .claude-plugin.${advice}`);
  }
  const { name, metadata, plugins } = validate(CatalogueFile, readObject(path), path);
  const catalogue: Catalogue = { name, pluginRoot: metadata?.pluginRoot ?? ".", listings: [], problems: [] };
  for (const [index, entry] of plugins.entries()) {
    try {
      catalogue.listings.push(validate(Listing, entry, `Plugin ${index + 1} of marketplace.json`));
    } catch (error) {
      catalogue.problems.push(toProblem(error).message);
    }
  }
  return catalogue;
}

/** Where a listed plugin is: at `path` in the marketplace itself, or in another repository. */
export function placeOf({ source }: Listing, { pluginRoot }: Catalogue): { origin?: Origin; path: string } {
  if (typeof source === "string") {
    if (isGitUrl(source)) return { origin: gitOrigin(source), path: "." };
    return { path: /^[./]/.test(source) ? source : posix.join(pluginRoot, source) };
  }
  if (!["github", "url", "git", "git-subdir"].includes(source.source)) throw unsupported(source.source);
  return { origin: gitOrigin(source.repo ?? source.url ?? "", source.sha ?? source.ref), path: source.path ?? "." };
}
