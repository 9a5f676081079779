import type { SessionSummary } from "@wavedeck/protocol";
import { atom } from "jotai";

export type Status = SessionSummary["status"];

export const statuses: Status[] = ["waiting", "running", "idle"];
export const daySpans = [1, 7, 30] as const;

export interface Filter {
  /** Any of them; with none, every status. */
  statuses: Status[];
  /** Created within this many calendar days, today included. */
  days?: (typeof daySpans)[number];
}

export const NO_FILTER: Filter = { statuses: [] };

export const filterAtom = atom(NO_FILTER);
export const searchTextAtom = atom("");

/** What to look for in the messages. A single character would be found in nearly all of them. */
export const contentQueryAtom = atom((get) => {
  const text = get(searchTextAtom).trim();
  return [...text].length >= 2 ? text : null;
});

export function isActive({ statuses, days }: Filter): boolean {
  return statuses.length > 0 || days !== undefined;
}

export function admittedBy({ statuses, days }: Filter, now = new Date()): (summary: SessionSummary) => boolean {
  const since = days ? new Date(now.getFullYear(), now.getMonth(), now.getDate() - days + 1).getTime() : 0;
  return ({ status, createdAt, updatedAt }) =>
    (statuses.length === 0 || statuses.includes(status)) && (createdAt || updatedAt) >= since;
}
