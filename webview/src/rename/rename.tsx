import { openDialog } from "../navigation/dialog.ts";
import { whenServed } from "../navigation/lazy.tsx";
import type { ChatAddress } from "../navigation/navigation.ts";

/** Opens the dialog. A new chat has nothing to rename yet. */
export function renameSession({ host, sessionId }: ChatAddress): void {
  if (sessionId === null) return;
  void openDialog(
    whenServed(() => import("./RenameDialog.tsx")).then(({ RenameDialog }) => (
      <RenameDialog key={sessionId} host={host} sessionId={sessionId} />
    )),
  );
}
