import {
  type HistoryHit,
  type HistorySession,
  type HistorySource,
  historySourceNames,
  type Snippet,
} from "@wavedeck/protocol";
import { atom } from "jotai";
import { keyOf } from "./catalog.ts";

export type Column = "projects" | "sessions" | "detail";

/** Where the user is. It outlives the view, so that they come back to the same place. */
export const queryAtom = atom("");
export const sourceAtom = atom<HistorySource | "all">("all");
export const projectAtom = atom<string | null>(null);
export const chosenAtom = atom<string | null>(null);
/** The one in front, where not all fit. */
export const columnAtom = atom<Column>("sessions");

export interface Listed {
  key: string;
  session: HistorySession;
  snippets?: Snippet[];
}

export interface Project {
  /** The folder. Empty where it is unknown, and null for all projects together. */
  key: string | null;
  count: number;
}

export const projectOf = ({ project, cwd }: HistorySession): string => project ?? cwd ?? "";

const labels = new WeakMap<HistorySession, string>();

function labelOf(session: HistorySession): string {
  const { title, source } = session;
  const label = labels.get(session) ?? `${title}\n${projectOf(session)}\n${historySourceNames[source]}`.toLowerCase();
  labels.set(session, label);
  return label;
}

/** The conversations whose title, folder and source hold every word of the query. */
export function byLabel(sessions: HistorySession[], query: string, source: HistorySource | "all"): HistorySession[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return sessions.filter(
    (session) =>
      (source === "all" || session.source === source) && words.every((word) => labelOf(session).includes(word)),
  );
}

/** Hits in messages go after the rest, so that no row moves while they arrive. */
export function withHits(labelled: HistorySession[], hits: HistoryHit[], all: HistorySession[]): Listed[] {
  const rows = new Map<string, Listed>(labelled.map((session) => [keyOf(session), { key: keyOf(session), session }]));
  const ids = new Set(hits.map(({ id }) => id));
  // The list's copy follows the disk, and knows folders that a hit alone cannot.
  const current = new Map(all.filter(({ id }) => ids.has(id)).map((session) => [keyOf(session), session]));
  for (const hit of hits) {
    const key = keyOf(hit);
    rows.set(key, { key, session: current.get(key) ?? hit, snippets: hit.snippets });
  }
  return [...rows.values()];
}

/** All together first, then each folder in the order of its first conversation. */
export function projectsOf(rows: Listed[]): Project[] {
  const counts = new Map<string, number>();
  for (const { session } of rows) counts.set(projectOf(session), (counts.get(projectOf(session)) ?? 0) + 1);
  return [{ key: null, count: rows.length }, ...[...counts].map(([key, count]) => ({ key, count }))];
}
