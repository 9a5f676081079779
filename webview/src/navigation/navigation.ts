import { atom } from "jotai";
import type { Host } from "../rpc/host.ts";
import { hosts, localHost } from "../rpc/hosts.ts";
import { store } from "../rpc/store.ts";

/** A new chat has no session until its first message. */
export interface ChatAddress {
  host: Host;
  sessionId: string | null;
}

export const openChatAtom = atom<ChatAddress>({ host: localHost, sessionId: null });

/** What is in front. Where there is room, the list stands beside the chat, and the two look the same. */
export const screenAtom = atom<"chat" | "sessions" | "models">("chat");

export function hashOf({ host, sessionId }: ChatAddress): string {
  return sessionId ? `#/${host.id}/${sessionId}` : "#/";
}

export function openChat(address: ChatAddress): void {
  if (location.hash !== hashOf(address)) history.pushState(null, "", hashOf(address));
  show(address);
}

export function openNewChat(): void {
  openChat({ host: store.get(openChatAtom).host, sessionId: null });
}

export function openModels(): void {
  store.set(screenAtom, "models");
}

/** The address bar names the open session, so that a reload and the Back button both work. */
export function followAddressBar(): void {
  const read = (): void => {
    const [, hostId, sessionId] = location.hash.split("/");
    const host = hosts.find(({ id }) => id === hostId);
    show(host && sessionId ? { host, sessionId } : { host: localHost, sessionId: null });
  };
  addEventListener("popstate", read);
  read();
}

function show(address: ChatAddress): void {
  store.set(openChatAtom, address);
  store.set(screenAtom, "chat");
}
