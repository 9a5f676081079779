import { atom } from "jotai";
import { ide } from "../ide/ide.ts";
import { localHost } from "../rpc/hosts.ts";
import { hostNamed, hostsAtom } from "../rpc/remotes.ts";
import { store } from "../rpc/store.ts";
import {
  type ChatAddress,
  focusedIdAtom,
  focusedPaneAtom,
  mostPanes,
  newPane,
  type Pane,
  panesAtom,
  sameChat,
} from "./panes.ts";

export type { ChatAddress, SessionAddress } from "./panes.ts";

/** What is in front. Where there is room, the list stands beside the chat, and the two look the same. */
export const screenAtom = atom<"chat" | "sessions" | "settings" | "history" | "board">("chat");

/** The chat in the focused pane. */
export const openChatAtom = atom((get) => get(focusedPaneAtom).address);

export function hashOf({ host, sessionId }: ChatAddress): string {
  return sessionId || host !== localHost ? `#/${host.id}/${sessionId ?? ""}` : "#/";
}

/** In the pane that has it already, or else in the focused one. */
export function openChat(address: ChatAddress): void {
  const { id } = paneOf(address) ?? store.get(focusedPaneAtom);
  putIn(id, address);
  bringToFront(id);
}

/** In a new pane next to another. When there is no room for one more, it takes that pane's neighbour. */
export function openBeside(
  address: ChatAddress,
  anchor = store.get(focusedPaneAtom),
  side: "before" | "after" = "after",
): void {
  const panes = store.get(panesAtom);
  const at = panes.findIndex(({ id }) => id === anchor.id);
  const step = side === "after" ? 1 : -1;
  const neighbour = panes.length >= mostPanes() ? (panes[at + step] ?? panes[at - step]) : undefined;
  const pane = paneOf(address) ?? neighbour ?? newPane(address);
  if (panes.includes(pane)) putIn(pane.id, address);
  else arrange(panes.toSpliced(at + Math.max(step, 0), 0, pane));
  bringToFront(pane.id);
}

/** On the machine of the focused chat, except in an IDE, whose chats start in its project. */
export function newChatAddress(): ChatAddress {
  const { host } = store.get(openChatAtom);
  return { host: !ide && store.get(hostsAtom).includes(host) ? host : localHost, sessionId: null, token: Symbol() };
}

export function openNewChat(): void {
  openChat(newChatAddress());
}

export function toggleBoard(): void {
  store.set(screenAtom, (screen) => (screen === "board" ? "chat" : "board"));
}

/** Leaves alone what is in front and what has the focus. */
export function replaceChat(shown: ChatAddress, next: ChatAddress): void {
  const pane = paneOf(shown);
  if (pane) putIn(pane.id, next);
}

/** The last pane stays, with a new chat in it. */
export function closeChat(address: ChatAddress): void {
  const panes = store.get(panesAtom);
  const at = panes.findIndex((pane) => sameChat(pane.address, address));
  const heir = panes[at + 1] ?? panes[at - 1];
  if (at < 0 || !heir) {
    replaceChat(address, newChatAddress());
    return;
  }
  const hadFocus = store.get(focusedPaneAtom) === panes[at];
  arrange(panes.toSpliced(at, 1));
  if (!hadFocus) return;
  store.set(focusedIdAtom, heir.id);
  putIn(heir.id, heir.address);
}

export function paneOf(address: ChatAddress): Pane | undefined {
  return store.get(panesAtom).find((pane) => sameChat(pane.address, address));
}

/** The address bar names the open sessions, so that a reload and the Back button both work. */
export function followAddressBar(): void {
  addEventListener("popstate", readAddressBar);
  readAddressBar();
}

export function readAddressBar(): void {
  const addresses = new Map(
    location.hash
      .split(",")
      .map(parseAddress)
      .map((each) => [hashOf(each), each]),
  );
  const known = store.get(panesAtom);
  const panes = [...addresses.values()].map((address, at) => ({ ...(known[at] ?? newPane(address)), address }));
  store.set(panesAtom, panes);
  store.set(screenAtom, "chat");
}

export function hashOfPanes(panes: Pane[]): string {
  return `#${panes.map(({ address }) => hashOf(address).slice(1)).join(",")}`;
}

function parseAddress(part: string): ChatAddress {
  const [, hostId = "", sessionId] = part.split("/");
  // Unlike `decodeURIComponent`, this takes any text.
  const name = hostId.startsWith("@") && new URLSearchParams(`name=${hostId.slice(1)}`).get("name");
  if (name) return { host: hostNamed(name), sessionId: sessionId || null };
  return { host: localHost, sessionId: (hostId === localHost.id && sessionId) || null };
}

/** The address is copied, since a new one is what tells a focused pane to put the caret in its composer. */
function putIn(id: number, address: ChatAddress): void {
  arrange(store.get(panesAtom).map((pane) => (pane.id === id ? { ...pane, address: { ...address } } : pane)));
}

function arrange(panes: Pane[]): void {
  const resized = panes.length !== store.get(panesAtom).length;
  store.set(panesAtom, resized ? panes.map((pane) => ({ ...pane, share: 1 })) : panes);
  const hash = hashOfPanes(panes);
  if (location.hash !== hash) history.pushState(null, "", hash);
}

function bringToFront(id: number): void {
  store.set(focusedIdAtom, id);
  store.set(screenAtom, "chat");
}
