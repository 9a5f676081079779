import { readdirSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { ProblemError } from "@wavedeck/protocol";
import { mentionedFiles } from "../extensions/markdown/mentions.ts";
import { foldersFromTop } from "../extensions/markdown/places.ts";
import { judge } from "../permissions/judge.ts";
import type { Policy } from "../permissions/types.ts";
import { attempt } from "../system/attempt.ts";
import { readText } from "../system/files.ts";
import { claudeHome, resolvePath, userInstructionsPath } from "../system/paths.ts";
import { realPath } from "../system/real-paths.ts";

const MOST_BYTES = 256 * 1024;
const DEEPEST_IMPORT = 5;

type MayRead = (path: string) => Promise<boolean>;

/** The user's own instructions, then those of each folder from the repository's top down to the session's. */
export async function readInstructions(policy: Policy): Promise<string[]> {
  const told = new Set<string>();
  const sections = await userSections(policy, told);
  for (const folder of foldersFromTop(policy.cwd)) sections.push(...(await folderSections(folder, policy, told)));
  return sections;
}

/** In a cloned repository a file may be a link to something private, or import it. */
export async function folderSections(folder: string, policy: Policy, told = new Set<string>()): Promise<string[]> {
  const mayRead = reader(policy, foldersFromTop(policy.cwd));
  const names = attempt(() => readdirSync(folder).sort()) ?? [];
  const present = (wanted: string): string[] => names.filter((name) => name.toLowerCase() === wanted);
  async function firstOf(candidates: string[]): Promise<string[]> {
    for (const path of candidates.map((name) => join(folder, name))) {
      const title = `The project's instructions (${relative(policy.cwd, path)})`;
      const sections = sizeOf(path) && (await mayRead(path)) ? await withImports(title, path, mayRead, told) : [];
      if (sections.length > 0) return sections;
    }
    return [];
  }
  return [
    ...(await firstOf([...present("agents.md"), ...present("claude.md"), ".claude/CLAUDE.md"])),
    ...(await firstOf(present("claude.local.md"))),
  ];
}

/** The agent can edit this file, so it may not import more than the Markdown beside it unless Read could. */
function userSections(policy: Policy, told: Set<string>): Promise<string[]> {
  const path = userInstructionsPath();
  const mayRead: MayRead = (file) => {
    const beside = /\.md$/i.test(realPath(file)) ? [claudeHome(), dirname(path), dirname(realPath(path))] : [];
    return reader(policy, beside)(file);
  };
  return withImports("The user's instructions", path, mayRead, told);
}

function reader(policy: Policy, folders: string[]): MayRead {
  const rules = { ...policy.rules, additionalDirectories: [...policy.rules.additionalDirectories, ...folders] };
  return async (path) =>
    (await judge("Read", { kind: "read", path }, { ...policy, mode: "default", rules })).decision === "allow";
}

function sizeOf(path: string): number {
  const stats = attempt(() => statSync(path));
  return stats?.isFile() ? stats.size : 0;
}

/** A file, then each that it names as `@path`. One that is left out stays a name, which the model can ask to read. */
async function withImports(title: string, top: string, mayRead: MayRead, told: Set<string>): Promise<string[]> {
  const size = sizeOf(top);
  if (size > MOST_BYTES)
    throw new ProblemError("tooLarge", `${top} has ${size} bytes; instructions are limited to ${MOST_BYTES}.`);
  const sections: string[] = [];
  let room = MOST_BYTES;
  async function add(heading: string, path: string, depth: number): Promise<void> {
    const real = realPath(path);
    if (told.has(real)) return;
    told.add(real);
    room -= sizeOf(path);
    const text = readText(path)?.replaceAll("\r\n", "\n").trim();
    if (!text || text.includes("\0")) return;
    sections.push(`# ${heading}\n${text}`);
    if (depth === DEEPEST_IMPORT) return;
    for (const name of mentionedFiles(text, dirname(real))) {
      const file = resolvePath(dirname(real), name);
      if (sizeOf(file) <= room && (await mayRead(file))) await add(`@${name}`, file, depth + 1);
    }
  }
  if (size > 0) await add(title, top, 0);
  return sections;
}
