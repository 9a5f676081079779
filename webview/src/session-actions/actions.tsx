import { toProblem } from "@wavedeck/protocol";
import { ide } from "../ide/ide.ts";
import { openDialog } from "../navigation/dialog.ts";
import { whenServed } from "../navigation/lazy.tsx";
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

/** An IDE opens the Markdown in an editor; a browser downloads it. Another machine's is `copied` in an IDE, which can do neither. */
export async function exportSession({ host, sessionId }: SessionAddress, copied: string): Promise<void> {
  const session = sessionOf(host, sessionId);
  const { name, markdown, path } = (await session.act("session/export", { toFile: host.ideView !== undefined })) ?? {};
  const fail = (error: unknown): void => store.set(session.actionProblemAtom, toProblem(error));
  if (path) {
    await host.request("ide/openFile", { path }).catch(fail);
  } else if (markdown !== undefined && ide) {
    const { announce } = await import("../worktree/outcomes.tsx");
    await navigator.clipboard.writeText(markdown).then(() => announce(copied), fail);
  } else if (markdown !== undefined) {
    const href = URL.createObjectURL(new Blob([markdown], { type: "text/markdown" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    URL.revokeObjectURL(href);
  }
}

export function deleteSession({ host, sessionId }: SessionAddress, onDeleted: () => void): void {
  void openDialog(
    whenServed(() => import("./DeleteDialog.tsx")).then(({ DeleteDialog }) => (
      <DeleteDialog host={host} sessionId={sessionId} onDeleted={onDeleted} />
    )),
  );
}
