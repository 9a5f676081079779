import { dirname, join, resolve } from "node:path";
import * as z from "zod/mini";
import { MarketplaceSource } from "../../settings/shapes/marketplaces.ts";
import { validate } from "../../system/validate.ts";
import { readObject } from "./files.ts";
import { installRecords } from "./records.ts";

/* What Wave and Claude Code keep about their plugins. It is only read. */

export type Program = "wave" | "claude";

export interface ForeignInstall {
  id: string;
  root: string;
  /** The project that it was installed for, if for one alone. */
  project?: string | null;
  /** What its entry in the marketplace declared at that time. */
  declared?: object;
}

export interface ForeignMarketplace {
  name: string;
  source: MarketplaceSource;
  /** That program's clone. */
  root?: string;
}

const text = z.string();
const Fields = z.record(text, z.unknown());
const projectPath = z.nullish(text);
const WaveInstall = z.object({ name: text, marketplace: text, cachePath: text, projectPath });
const ClaudeInstall = z.object({ installPath: text, projectPath, entryDeclarations: z.optional(Fields) });
const WaveMarketplace = z.object({ name: text, source: MarketplaceSource });
const ClaudeMarketplace = z.object({ source: MarketplaceSource, installLocation: z.optional(text) });

/** One entry of a newer shape must not hide the others. */
const fitting = <T>(schema: z.ZodMiniType<T>, values: unknown): T[] =>
  [values].flat().flatMap((value) => schema.safeParse(value).data ?? []);

export function installsOf(program: Program): ForeignInstall[] {
  const path = installRecords()[program];
  const { plugins } = readObject(path);
  const install = (id: string, root: string, project?: string | null): ForeignInstall => ({
    id,
    root: resolve(dirname(path), root),
    project,
  });
  if (program === "wave") {
    return fitting(WaveInstall, plugins).map((each) =>
      install(`${each.name}@${each.marketplace}`, each.cachePath, each.projectPath),
    );
  }
  return Object.entries(validate(Fields, plugins ?? {}, `${path}: plugins`)).flatMap(([id, installs]) =>
    fitting(ClaudeInstall, installs).map((each) => ({
      ...install(id, each.installPath, each.projectPath),
      declared: each.entryDeclarations,
    })),
  );
}

export function marketplacesOf(program: Program): ForeignMarketplace[] {
  const known = readObject(join(dirname(installRecords()[program]), "known_marketplaces.json"));
  if (program === "wave") return fitting(WaveMarketplace, known.marketplaces);
  return Object.entries(known).flatMap(([name, value]) =>
    fitting(ClaudeMarketplace, value).map(({ source, installLocation }) => ({ name, source, root: installLocation })),
  );
}
