import { openChat, type SessionAddress } from "../navigation/navigation.ts";
import { store } from "../rpc/store.ts";
import { outcomeAtom, trashRevisionAtom } from "./atoms.ts";

/** Brings a session back from the trash, and opens it. */
export async function restoreSession({ host, sessionId }: SessionAddress): Promise<void> {
  await host.request("trash/restore", { sessionId });
  store.set(trashRevisionAtom, (revision) => revision + 1);
  store.set(outcomeAtom, null);
  openChat({ host, sessionId });
}
