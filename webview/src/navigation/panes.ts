import { atom } from "jotai";
import type { Host } from "../rpc/host.ts";
import { localHost } from "../rpc/hosts.ts";
import { store } from "../rpc/store.ts";

/** A new chat has no session until its first message. */
export interface ChatAddress {
  host: Host;
  sessionId: string | null;
  /** Tells the new chat that the user has just asked for from the one before. */
  token?: symbol;
}

export interface SessionAddress extends ChatAddress {
  sessionId: string;
}

export interface Pane {
  id: number;
  address: ChatAddress;
  /** Its size, relative to the others. */
  share: number;
}

const SIDEBAR_PX = 260;
const NARROWEST_PX = 320;
const LOWEST_PX = 300;

let lastId = 0;

export function newPane(address: ChatAddress): Pane {
  return { id: ++lastId, address, share: 1 };
}

export function sameChat(a: ChatAddress, b: ChatAddress): boolean {
  return a.host === b.host && a.sessionId === b.sessionId;
}

/** Never empty, and no chat is in two of them. */
export const panesAtom = atom([newPane({ host: localHost, sessionId: null })]);
export const focusedIdAtom = atom(lastId);

export const splitAtom = atom((get) => get(panesAtom).length > 1);

export const focusedPaneAtom = atom((get) => {
  const panes = get(panesAtom);
  return panes.find(({ id }) => id === get(focusedIdAtom)) ?? (panes[0] as Pane);
});

const columns = (): number => Math.floor((innerWidth - SIDEBAR_PX) / NARROWEST_PX);

/** Where two panes do not fit side by side, as in a tool window, they lie one above the other. */
export const stackedAtom = atom(columns() < 2);
addEventListener("resize", () => store.set(stackedAtom, columns() < 2));

export function mostPanes(): number {
  return Math.max(2, store.get(stackedAtom) ? Math.floor(innerHeight / LOWEST_PX) : columns());
}
