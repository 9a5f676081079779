import { dirname } from "node:path";
import type { Rule, Skill } from "../extensions/markdown/definitions.ts";
import { denyPattern } from "../permissions/path-pattern.ts";
import { resolvePath } from "../system/paths.ts";
import { isWithin } from "../system/real-paths.ts";
import type { ContextEntry } from "../transcripts/context.ts";
import { itemsOf } from "../transcripts/items.ts";
import type { Turn } from "./engine.ts";
import { folderSections } from "./instructions.ts";
import { ruleSection } from "./prompt.ts";

/**
 * Gives, at each step, what the files in the conversation call for and the model does not have: the instructions
 * of their folders, and the rules and skills whose `paths` they match.
 */
export function fileNotes(turn: Turn, rules: Rule[], skills: Skill[]): () => Promise<string[]> {
  const { context, cwd, settings } = turn;
  const scoped = [...rules, ...skills]
    .filter(({ paths }) => paths.length > 0)
    .map((each) => ({ covers: coverage(each, cwd), note: `For ${each.paths.join(", ")}:\n${textFor(each)}` }));
  const ofFolder = new Map<string, Promise<string[]>>();
  const instructionsIn = (folder: string): Promise<string[]> =>
    ofFolder.getOrInsertComputed(folder, () => folderSections(folder, turn.policy()).catch(() => []));
  const seen = new WeakSet<ContextEntry>();
  const due = new Set<string>();
  return async () => {
    const entries = context.entries.filter((entry) => !seen.has(entry));
    for (const entry of entries) seen.add(entry);
    const files = [...new Set(entries.flatMap(filesOf))].map((file) => resolvePath(cwd, file));
    const folders = new Set(files.flatMap((file) => foldersBelow(cwd, dirname(file))));
    const notes = [
      ...(await Promise.all([...folders].map(instructionsIn))).flat(),
      ...scoped.flatMap(({ covers, note }) => (files.some(covers) ? note : [])),
    ];
    for (const note of notes) due.add(settings.secrets.mask(note));
    const told = new Set(context.entries.flatMap((entry) => (entry.type === "note" ? entry.text : [])));
    return [...due.difference(told)];
  };
}

const textFor = (each: Rule | Skill): string =>
  each.kind === "rule" ? ruleSection(each) : `The Skill tool can load ${each.name}: ${each.description}`;

/** These patterns cover generously, as they should here: a bare name at any depth, and all inside a folder. */
function coverage({ paths, base }: Rule | Skill, cwd: string): (file: string) => boolean {
  const patterns = paths.map((glob) => denyPattern(glob.replace(/^\//, "./"), base ?? cwd));
  return (file) => patterns.some(({ covers }) => covers(file));
}

/** From the outermost down. A dependency's instructions are not the project's. */
function foldersBelow(cwd: string, folder: string): string[] {
  if (!isWithin(cwd, folder) || isWithin(folder, cwd) || folder.slice(cwd.length).includes("node_modules")) return [];
  return [...foldersBelow(cwd, dirname(folder)), folder];
}

function filesOf(entry: ContextEntry): string[] {
  if (entry.type === "user") return entry.prompt.files?.map((file) => file.replace(/#L[\d-]+$/, "")) ?? [];
  return itemsOf(entry).flatMap((item) =>
    item.type === "tool" && typeof item.input.file_path === "string" ? item.input.file_path : [],
  );
}
