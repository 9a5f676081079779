import type { Rule } from "../extensions/markdown/definitions.ts";
import { denyPattern } from "../permissions/path-pattern.ts";
import { resolvePath } from "../system/paths.ts";
import type { ContextEntry } from "../transcripts/context.ts";
import { itemsOf } from "../transcripts/items.ts";
import type { Turn } from "./engine.ts";

const section = ({ source, name, body }: Rule): string => `# The ${source}'s rule "${name}"\n${body}`;

/** The rules that hold for every file, as sections of the system prompt. */
export const standingRules = (rules: Rule[]): string[] => rules.filter(({ paths }) => paths.length === 0).map(section);

/** Gives, at each step, the rules that a file in the conversation calls for and that the model does not have. */
export function scopedRules({ context, cwd, settings }: Turn, rules: Rule[]): () => string[] {
  const scoped = rules
    .filter(({ paths }) => paths.length > 0)
    .map((rule) => ({
      note: settings.secrets.mask(`For ${rule.paths.join(", ")}:\n${section(rule)}`),
      // These patterns cover generously, as rules should: a bare name at any depth, and all inside a folder.
      patterns: rule.paths.map((glob) => denyPattern(glob.replace(/^\//, "./"), rule.base ?? cwd)),
    }));
  const calledFor = new WeakMap<ContextEntry, string[]>();
  const notesFor = (entry: ContextEntry): string[] => {
    const files = filesOf(entry).map((file) => resolvePath(cwd, file));
    return scoped.flatMap(({ note, patterns }) => (patterns.some(({ covers }) => files.some(covers)) ? note : []));
  };
  return () => {
    if (scoped.length === 0) return [];
    const due = new Set(context.entries.flatMap((entry) => calledFor.getOrInsertComputed(entry, notesFor)));
    for (const entry of context.entries) if (entry.type === "note") due.delete(entry.text);
    return scoped.flatMap(({ note }) => (due.has(note) ? note : []));
  };
}

function filesOf(entry: ContextEntry): string[] {
  if (entry.type === "user") return entry.prompt.files?.map((file) => file.replace(/#L[\d-]+$/, "")) ?? [];
  return itemsOf(entry).flatMap((item) =>
    item.type === "tool" && typeof item.input.file_path === "string" ? item.input.file_path : [],
  );
}
