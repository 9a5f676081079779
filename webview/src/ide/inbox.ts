import type { HostAction, Payload } from "@wavedeck/protocol";
import { atom } from "jotai/vanilla";
import type { Host } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";
import { ide } from "./ide.ts";

type Wish = Payload<"ide/addToChat"> | Payload<"ide/showSession"> | HostAction;

export const activeFileAtom = atom<string | null>(null);

/** What the user asked for in the IDE, and the interface has not yet done. */
export const inboxAtom = atom<Wish[]>([]);

/** These come right after the handshake, and only once, when the interface may still be loading. */
export function collectFromIde(host: Host): void {
  host.on("ide/activeFile", ({ path }) => store.set(activeFileAtom, path));
  const keep = (wish: Wish): void => store.set(inboxAtom, (inbox) => [...inbox, wish]);
  host.on("ide/addToChat", keep);
  host.on("ide/showSession", keep);
  if (ide) ide.perform = keep;
}
