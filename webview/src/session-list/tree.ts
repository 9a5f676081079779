import { atom } from "jotai";
import { ide } from "../ide/ide.ts";
import { openChat, openChatAtom } from "../navigation/navigation.ts";
import { sameChat } from "../navigation/panes.ts";
import type { Host } from "../rpc/host.ts";
import { localHost } from "../rpc/hosts.ts";
import { store } from "../rpc/store.ts";
import { admittedBy, filterAtom, searchTextAtom } from "../search/filter.ts";
import { foldedAtom } from "./folding.ts";
import { groupKey, type ListedSession, listedSessionsAtom, projectOf } from "./listing.ts";
import { foldCase } from "./matching.ts";

export interface Group {
  key: string;
  host: Host;
  /** Empty for transcripts that cannot be read. */
  folder: string;
  sessions: ListedSession[];
}

export type TreeRow = Group | ListedSession;

export function isGroup(row: TreeRow): row is Group {
  return "sessions" in row;
}

/** In the order of their newest sessions, after the IDE's own project. */
export const groupsAtom = atom((get): Group[] => {
  const groups = new Map<string, Group>();
  for (const session of get(listedSessionsAtom)) {
    const group = groups.get(session.group);
    if (group) group.sessions.push(session);
    else
      groups.set(session.group, {
        key: session.group,
        host: session.host,
        folder: projectOf(session.summary),
        sessions: [session],
      });
  }
  const project = ide && get(localHost.infoAtom)?.folder;
  const rank = ({ key, folder }: Group): number =>
    project && key === groupKey(localHost, project) ? 0 : folder ? 1 : 2;
  return [...groups.values()].sort((a, b) => rank(a) - rank(b));
});

/** The search and the filter decide which groups appear, and folding whether their sessions do. */
export const treeRowsAtom = atom((get): TreeRow[] => {
  const folded = get(foldedAtom);
  if (!folded) return [];
  const wanted = foldCase(get(searchTextAtom).trim());
  const admits = admittedBy(get(filterAtom));
  const rows: TreeRow[] = [];
  for (const group of get(groupsAtom)) {
    const sessions = group.sessions.filter(
      ({ foldedTitle, summary }) => foldedTitle.includes(wanted) && admits(summary),
    );
    if (sessions.length === 0) continue;
    rows.push({ ...group, sessions });
    if (!folded.has(group.key)) for (const session of sessions) rows.push(session);
  }
  return rows;
});

/** Goes round the whole tree, whatever is folded or filtered out. */
export function openNeighbour(step: 1 | -1): void {
  const sessions = store.get(groupsAtom).flatMap((group) => group.sessions);
  const open = store.get(openChatAtom);
  const at = sessions.findIndex((session) => sameChat(session, open));
  const next = step > 0 ? sessions[(at + 1) % sessions.length] : sessions.at(Math.max(at, 0) - 1);
  if (next && !sameChat(next, open)) openChat(next);
}
