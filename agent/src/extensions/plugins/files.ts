import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { ProblemError } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { settingsText } from "../../settings/file.ts";
import type { Dialect } from "../../settings/interpret.ts";
import { parseObject } from "../../settings/jsonc.ts";
import type { Fields } from "../../system/json.ts";
import { isWithin } from "../../system/real-paths.ts";

/** The largest public catalogues have a few thousand entries. */
const MOST_BYTES = 16 * 1024 * 1024;

export const Name = z
  .string()
  .check(
    z.regex(
      /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,99}$/u,
      "expected letters, digits, dots, hyphens or underscores, up to 100",
    ),
  );

/** Words for people, which must not keep a plugin from loading: `"version": 1` is common. */
export const Label = z.catch(z.optional(z.pipe(z.union([z.string(), z.number()]), z.transform(String))), undefined);

export const readObject = (path: string): Fields => parseObject(path, settingsText(path, MOST_BYTES));

/** Finds `plugin.json` or `marketplace.json`. The folder that holds it says whose rules apply. */
export function findManifest(root: string, name: string): { path: string; dialect: Dialect } | undefined {
  return (["wave", "claude"] satisfies Dialect[])
    .map((dialect) => ({ path: join(root, `.${dialect}-plugin`, name), dialect }))
    .find(({ path }) => existsSync(path));
}

/** A path that a manifest names. */
export function inside(root: string, written: string): string {
  const path = resolve(root, written.replace(/^\$\{(CLAUDE|WAVE)_PLUGIN_ROOT\}/, ".").replaceAll("\\", "/"));
  if (!isWithin(root, path)) throw new ProblemError("invalid", `The path ${written} leads out of its folder.`);
  if (!existsSync(path)) throw new ProblemError("notFound", `The path ${written} does not exist.`);
  return path;
}
