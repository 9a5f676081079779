import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { MarkdownKind, MarkdownSource } from "@wavedeck/protocol";
import type { Dialect } from "../../settings/interpret.ts";
import { claudeHome, fixedPath, waveHome } from "../../system/paths.ts";
import type { Plugin } from "../plugins/plugin.ts";

const DEEPEST = 8;
const MOST_VISITED = 5000;
const FOLDERS = { command: "commands", skill: "skills", agent: "agents", rule: "rules" } as const;

/** Where an extension was found. */
export interface Origin {
  kind: MarkdownKind;
  source: MarkdownSource;
  dialect: Dialect;
  /** Empty for what is built in. */
  path: string;
  /** The project's folder that holds `.wave`, where a file's `paths` start. */
  base?: string;
  plugin?: Pick<Plugin, "name" | "root" | "variables">;
}

/** The repository's top, then each folder down to this one. */
export function foldersFromTop(cwd: string): string[] {
  const folders: string[] = [];
  for (let folder = cwd; folder !== folders[0]; folder = dirname(folder)) {
    folders.unshift(folder);
    if (existsSync(fixedPath(folder, ".git"))) return folders;
  }
  return [cwd];
}

/** The folders, or a plugin's single files, that may hold extensions. Each beats those before it. */
export function placesOf(cwd: string | undefined, plugins: readonly Plugin[]): Origin[] {
  const level = (source: MarkdownSource, shared: string, claude: string, wave: string): Origin[] =>
    [shared, claude, wave].filter(existsSync).flatMap((folder) => {
      const kinds = folder === shared ? (["skill"] as const) : (["command", "skill", "agent", "rule"] as const);
      const dialect = folder === wave ? "wave" : "claude";
      const base = source === "project" ? dirname(folder) : undefined;
      return kinds.map((kind): Origin => ({ kind, source, dialect, base, path: join(folder, FOLDERS[kind]) }));
    });
  const ofPlugins = plugins.flatMap((plugin) =>
    (["command", "skill", "agent"] as const).flatMap((kind) =>
      plugin.paths[FOLDERS[kind]].map(
        (path): Origin => ({ kind, source: "plugin", dialect: plugin.dialect, path, plugin }),
      ),
    ),
  );
  const folders = cwd === undefined ? [] : foldersFromTop(cwd).filter((folder) => folder !== realHome());
  return [
    ...ofPlugins,
    ...level("user", fixedPath(homedir(), ".agents"), claudeHome(), waveHome()),
    ...folders.flatMap((top) =>
      level("project", fixedPath(top, ".agents"), fixedPath(top, ".claude"), fixedPath(top, ".wave")),
    ),
  ];
}

const realHome = (): string => (existsSync(homedir()) ? realpathSync.native(homedir()) : homedir());

/** The Markdown files of a place, in a steady order, each with the names that lead to it. Links are followed once. */
export function filesIn({ kind, path: top }: Origin): { path: string; names: string[] }[] {
  const files: { path: string; names: string[] }[] = [];
  const entered = new Set<string>();
  let visited = 0;
  const visit = (path: string, names: string[]): void => {
    if (++visited > MOST_VISITED) throw new Error(`The folder holds more than ${MOST_VISITED} entries.`);
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      const wanted =
        kind === "skill" ? names.length === 0 : !/^readme\.md$/i.test(basename(path)) || kind === "command";
      const present = names.length > 0 || existsSync(path);
      if (wanted && present && /\.md$/i.test(path))
        files.push({ path, names: names.length > 0 ? names : [basename(path)] });
      return;
    }
    const real = realpathSync.native(path);
    if (entered.has(real) || names.length > DEEPEST) return;
    entered.add(real);
    const children = readdirSync(path).sort();
    const skill = kind === "skill" && children.find((name) => name.toLowerCase() === "skill.md");
    if (skill) files.push({ path: join(path, skill), names: [basename(path)] });
    else for (const name of children) if (!/^(\.|node_modules$)/.test(name)) visit(join(path, name), [...names, name]);
  };
  visit(top, []);
  return files;
}
