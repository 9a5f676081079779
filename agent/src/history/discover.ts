import { type HistorySession, type HistorySource, historySources, type SkipReason } from "@wavedeck/protocol";
import stripAnsi from "strip-ansi";
import { hideKeys } from "./known-keys.ts";
import { firstPrompt } from "./rows.ts";
import { type Facts, type Stored, skipReason } from "./source.ts";
import { sources } from "./sources/index.ts";
import { Finder } from "./storage/finder.ts";

const TITLE_LENGTH = 72;

/** Holds nothing that any shell would interpret, and cannot pass for an option. */
const INERT_WORD = /^[a-z0-9][\w.:@+/-]{0,255}$/i;
const OUR_OPTIONS = new Set(["--resume", "--restore", "--session", "--profile", "-p"]);

export interface Found {
  source: HistorySource;
  stored: Stored;
}

export interface Discovery {
  /** Last written first. */
  found: Found[];
  searched: { source: HistorySource; roots: string[]; finder: Finder }[];
}

/** Finds the conversations without reading any. */
export function discover(wanted: readonly HistorySource[] = historySources): Discovery {
  const searched = [...new Set(wanted)].map((source) => ({
    source,
    roots: sources[source].roots(),
    finder: new Finder(),
  }));
  const found = searched.flatMap(({ source, roots, finder }) =>
    roots.flatMap((root) => sources[source].find(root, finder)).map((stored) => ({ source, stored })),
  );
  return { found: found.sort((a, b) => b.stored.modified - a.stored.modified), searched };
}

export type Verdict = (Facts & { title: string }) | "subagent" | SkipReason;

export function describe(stored: Stored): Verdict {
  try {
    const facts = stored.describe();
    if (facts === "subagent") return facts;
    const title = oneLine(facts.title ?? "") || oneLine(firstPrompt(stored.read().items) ?? "");
    return title ? { ...facts, title } : "empty";
  } catch (error) {
    return skipReason(error);
  }
}

function oneLine(text: string): string {
  const line = hideKeys(stripAnsi(text.trimStart().slice(0, 1000)))
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  const characters = line.length > TITLE_LENGTH ? [...line] : [];
  return characters.length > TITLE_LENGTH ? `${characters.slice(0, TITLE_LENGTH - 1).join("")}…` : line;
}

/** Ids come from files that we did not write. A command with an odd one is not offered at all. */
function safeCommand(argv: string[] | undefined): string[] | null {
  const isOption = (word: string, place: number): boolean =>
    OUR_OPTIONS.has(word) && INERT_WORD.test(argv?.[place + 1] ?? "");
  return argv?.every((word, place) => INERT_WORD.test(word) || isOption(word, place)) ? argv : null;
}

export function toSession({ source, stored }: Found, facts: Facts & { title: string }): HistorySession {
  const updatedAt = facts.updatedAt ?? Math.round(stored.modified);
  return {
    source,
    id: facts.id,
    cwd: facts.cwd || null,
    project: facts.project,
    title: facts.title,
    createdAt: facts.createdAt ?? updatedAt,
    updatedAt,
    branch: facts.branch || undefined,
    path: stored.path,
    resume: safeCommand(facts.resume),
  };
}

export const keyOf = ({ source, id }: Pick<HistorySession, "source" | "id">): string => `${source} ${id}`;
