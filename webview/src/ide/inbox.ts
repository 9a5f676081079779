import type { Payload } from "@wavedeck/protocol";
import { atom } from "jotai/vanilla";
import type { Host } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";

export const activeFileAtom = atom<string | null>(null);

/** What the user asked for in the IDE, and the interface has not yet done. */
export const inboxAtom = atom<(Payload<"ide/addToChat"> | Payload<"ide/showSession">)[]>([]);

/** These come right after the handshake, and only once, when the interface may still be loading. */
export function collectFromIde(host: Host): void {
  host.on("ide/activeFile", ({ path }) => store.set(activeFileAtom, path));
  for (const method of ["ide/addToChat", "ide/showSession"] as const) {
    host.on(method, (wish) => store.set(inboxAtom, (inbox) => [...inbox, wish]));
  }
}
