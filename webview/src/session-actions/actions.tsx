import { openDialog } from "../navigation/dialog.ts";
import { type ChatAddress, openChat, openChatAtom, type SessionAddress } from "../navigation/navigation.ts";
import { store } from "../rpc/store.ts";
import { sessionOf } from "../session/session.ts";

/** Copies a session up to a row, or whole, and opens the copy. A failure shows in the original's chat. */
export async function forkSession({ host, sessionId }: ChatAddress, itemId?: string): Promise<void> {
  if (sessionId === null) return;
  const open = store.get(openChatAtom);
  const copy = await sessionOf(host, sessionId).act("session/fork", { itemId });
  // Whatever the user has opened meanwhile stays.
  if (copy && store.get(openChatAtom) === open) openChat({ host, sessionId: copy.sessionId });
}

export function deleteSession({ host, sessionId }: SessionAddress): void {
  void openDialog(
    import("./DeleteDialog.tsx").then(({ DeleteDialog }) => <DeleteDialog host={host} sessionId={sessionId} />),
  );
}
