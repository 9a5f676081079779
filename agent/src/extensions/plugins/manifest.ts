import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { ProblemError, toProblem } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { settingsText } from "../../settings/file.ts";
import { type Entry, interpret } from "../../settings/interpret.ts";
import { isFolder } from "../../system/folder.ts";
import type { Fields } from "../../system/json.ts";
import { isWithin } from "../../system/real-paths.ts";
import { validate } from "../../system/validate.ts";
import { findManifest, inside, Label, Name, readObject } from "./files.ts";
import type { Plugin } from "./plugin.ts";

const Inline = z.record(z.string(), z.unknown());
const several = <T extends z.ZodMiniType>(
  one: T,
  what: string,
): z.ZodMiniType<z.infer<T> | z.infer<T>[] | null | undefined> =>
  z.nullish(z.union([one, z.array(one)], `expected ${what}, or a list of them`));
const Paths = several(z.string(), "a path");
const Declared = several(z.union([z.string(), Inline]), "a path or an object");

const Manifest = z.object({
  name: z.optional(Name),
  version: Label,
  description: Label,
  commands: Declared,
  skills: Paths,
  agents: Paths,
  hooks: Declared,
  mcpServers: Declared,
  lspServers: Declared,
  userConfig: z.nullish(z.record(z.string(), z.partial(z.object({ default: z.unknown(), required: z.unknown() })))),
});
type Manifest = z.infer<typeof Manifest>;

const USUAL_FILES = { hooks: "hooks/hooks.json", mcpServers: ".mcp.json", lspServers: ".lsp.json" };
type Group = keyof typeof USUAL_FILES;

export interface Contents extends Omit<Plugin, "variables">, Pick<Manifest, "version" | "description"> {
  options: NonNullable<Manifest["userConfig"]>;
  /** Parts that were left out. The rest works. */
  problems: string[];
}

/** Reads a plugin's folder. A marketplace's `listing` can add to the manifest, or stand in for it. */
export function readPlugin(root: string, fallbackName = basename(root), listing: object = {}): Contents {
  if (!isFolder(root)) throw new ProblemError("folderMissing", `Its folder ${root} is gone. Install it again.`);
  const found = findManifest(root, "plugin.json");
  const file = found?.path ?? "marketplace.json";
  const own = found ? validate(Manifest, readObject(file), file) : {};
  const manifests: Partial<Manifest>[] = [validate(Manifest, listing, "marketplace.json"), own];
  const { name, version, description, userConfig }: Partial<Manifest> = Object.assign({}, ...manifests);
  const dialect = found?.dialect ?? "claude";
  const problems: string[] = [];

  function each<T, R>(items: T[], read: (item: T) => R | R[]): R[] {
    return items.flatMap((item) => {
      try {
        return read(item);
      } catch (error) {
        problems.push(toProblem(error).message);
        return [];
      }
    });
  }

  const declared = (field: Group | keyof Plugin["paths"]): (string | Fields)[] =>
    manifests.flatMap<string | Fields>((manifest) => manifest[field] ?? []);
  const usual = (path: string): string[] => (existsSync(join(root, path)) ? [join(root, path)] : []);
  const named = (kind: keyof Plugin["paths"]): string[] => [
    ...new Set(each(each(declared(kind), pathsIn), (path) => inside(root, path))),
  ];

  function skills(): string[] {
    const more = named("skills");
    // Several plugins may share one folder, each picking its own.
    const picks = more.some((path) => isWithin(join(root, "skills"), path));
    const all = [...(picks ? [] : usual("skills")), ...more];
    return all.length > 0 ? all.flatMap(skillPath) : usual("SKILL.md");
  }

  function entriesOf(group: Group): Entry[] {
    const places = each(declared(group), (place) => (typeof place === "string" ? inside(root, place) : place));
    return each([...new Set([...usual(USUAL_FILES[group]), ...places])], (place) => {
      const [path, text] = typeof place === "string" ? [place, settingsText(place)] : [file, JSON.stringify(place)];
      const read = interpret(path, text, "user", { group, bare: true, dialect });
      problems.push(
        ...read.problems.map(({ message }) => (path === place ? message : message.replace(", line 1", ""))),
      );
      return read.entries;
    });
  }

  return {
    name:
      name ?? validate(Name, fallbackName, `The plugin needs a name in its plugin.json, as "${fallbackName}" is none`),
    version,
    description,
    root,
    dialect,
    paths: {
      commands: declared("commands").length > 0 ? named("commands") : usual("commands"),
      skills: skills(),
      agents: declared("agents").length > 0 ? named("agents") : usual("agents"),
    },
    entries: (Object.keys(USUAL_FILES) as Group[]).flatMap(entriesOf),
    options: userConfig ?? {},
    problems,
  };
}

const skillPath = (path: string): string => (existsSync(join(path, "SKILL.md")) ? join(path, "SKILL.md") : path);

/** Commands may also be listed by name, each with its file. */
function pathsIn(declared: string | Fields): string[] {
  if (typeof declared === "string") return [declared];
  const files = validate(z.record(z.string(), z.object({ source: z.string() })), declared, "commands");
  return Object.values(files).map(({ source }) => source);
}
