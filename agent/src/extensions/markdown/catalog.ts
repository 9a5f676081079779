import { readFileSync, realpathSync, statSync } from "node:fs";
import { judge } from "../../permissions/judge.ts";
import { Resolver } from "../../settings/resolver.ts";
import type { Env } from "../../settings/types.ts";
import { isMissing } from "../../system/files.ts";
import { isWithin } from "../../system/real-paths.ts";
import { decode, encodingOf } from "../../tools/files/encoding.ts";
import type { Plugin } from "../plugins/plugin.ts";
import { builtIn } from "./built-in.ts";
import type { Definition, Rule, Skill, Subagent } from "./definitions.ts";
import { filesIn, foldersFromTop, type Origin, placesOf } from "./places.ts";

const MOST_BYTES = 256 * 1024;
/** The session answers these itself. */
const RESERVED = ["clear", "compact", "model", "reload-plugins", "rename"];

export interface Malformed extends Origin {
  name: string;
  problem: string;
}

/** The Markdown extensions of a folder at one moment. */
export interface Catalog {
  skills: Skill[];
  agents: Subagent[];
  /** Highest priority first. */
  rules: Rule[];
  /** Those that lost their name to another. */
  overridden: Definition[];
  malformed: Malformed[];
}

/** Every turn looks at the files again, but parses only those that have changed. */
const parsed = new Map<string, { stamp: string; definition: Definition }>();

export async function loadCatalog(
  cwd: string | undefined,
  plugins: readonly Plugin[] = [],
  env: Env = {},
): Promise<Catalog> {
  const all: Definition[] = builtIn(env);
  const malformed: Malformed[] = [];
  for (const place of placesOf(cwd, plugins)) {
    let files: ReturnType<typeof filesIn> = [];
    try {
      files = filesIn(place);
    } catch (error) {
      malformed.push({ ...place, name: place.path, problem: (error as Error).message });
    }
    for (const { path, names } of files) {
      const origin = { ...place, path };
      try {
        if (cwd && place.source === "project") await assertInProject(cwd, path);
        all.push(await read(origin, names));
      } catch (error) {
        const problem = isMissing(error) ? "The link leads nowhere." : (error as Error).message;
        malformed.push({ ...origin, name: (await import("./definitions.ts")).nameFrom(origin, names), problem });
      }
    }
  }
  const winners = new Set(new Map(all.filter(isAvailable).map((each) => [slotOf(each), each])).values());
  const inForce = [...winners];
  return {
    skills: inForce.filter((each): each is Skill => each.kind === "skill" || each.kind === "command"),
    agents: inForce.filter((each) => each.kind === "agent"),
    rules: inForce.filter((each) => each.kind === "rule").sort((a, b) => b.priority - a.priority),
    overridden: all.filter((each) => !winners.has(each)),
    malformed,
  };
}

/** Where that leaves no doubt, a plugin's or a folder's prefix may be left out, and a skill goes by its folder too. */
export function named<T extends { name: string; folderName?: string }>(all: T[], name: string): T | undefined {
  const wanted = name.toLowerCase();
  const fits = (known: string): boolean => `:${known.toLowerCase()}`.endsWith(`:${wanted}`);
  const close = all.filter((each) => fits(each.name) || (each.folderName && fits(each.folderName)));
  return all.find((each) => each.name.toLowerCase() === wanted) ?? (close.length === 1 ? close[0] : undefined);
}

const isAvailable = ({ kind, name }: Definition): boolean =>
  kind === "agent" || kind === "rule" || !RESERVED.includes(name.toLowerCase());

/** Commands and skills share their names. The user's rules add to the project's, whatever they are called. */
function slotOf(definition: Definition): string {
  const { kind, name } = definition;
  const group = definition.kind === "rule" ? `rule ${definition.base}` : kind === "agent" ? kind : "skill";
  return `${group} ${name.toLowerCase()}`;
}

/** In a cloned repository a file may be a link to something private. */
async function assertInProject(cwd: string, path: string): Promise<void> {
  const real = realpathSync.native(path);
  if (real === path) return;
  const [top = cwd] = foldersFromTop(cwd);
  const rules = new Resolver(cwd).rules();
  const policy = { cwd, readable: [top], rules, env: {} };
  if ((await judge("Read", { kind: "read", path: real }, { ...policy, mode: "default" })).decision === "allow") return;
  const remedy = isWithin(top, real) ? "" : " Add its folder to permissions.additionalDirectories.";
  throw new Error(`It is a link to ${real}, which the agent may not read.${remedy}`);
}

async function read(origin: Origin, names: string[]): Promise<Definition> {
  const stats = statSync(origin.path);
  if (!stats.isFile()) throw new Error("It is not an ordinary file.");
  if (stats.size > MOST_BYTES) throw new Error(`It has ${stats.size} bytes, and the limit is ${MOST_BYTES}.`);
  const stamp = [stats.ino, stats.size, stats.ctimeMs, origin.kind, origin.source, origin.plugin?.name].join();
  const known = parsed.get(origin.path);
  if (known?.stamp === stamp) return known.definition;
  const [{ MarkdownFile }, { define }] = await Promise.all([import("./front-matter.ts"), import("./definitions.ts")]);
  const bytes = readFileSync(origin.path);
  const text = decode(bytes, await encodingOf(bytes));
  if (text.includes("\0")) throw new Error("It is not a text file.");
  const definition = define(new MarkdownFile(text, origin.dialect), origin, names);
  parsed.set(origin.path, { stamp, definition });
  return definition;
}
