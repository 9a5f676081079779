import { closeDialog, openDialog } from "../navigation/dialog.ts";
import { whenServed } from "../navigation/lazy.tsx";
import type { Host } from "../rpc/host.ts";

/** Opens the folder dialog. `onPick` gets a real path, which is by then the most recent folder. */
export function pickFolder(host: Host, onPick: (path: string) => void, onOtherHost?: () => void): void {
  const picked = (path: string): void => {
    closeDialog();
    onPick(path);
  };
  const otherHost = (): void => {
    closeDialog();
    onOtherHost?.();
  };
  void openDialog(
    whenServed(() => import("./FolderDialog.tsx")).then(({ FolderDialog }) => (
      <FolderDialog host={host} onPick={picked} onOtherHost={onOtherHost && otherHost} onClose={closeDialog} />
    )),
  );
}
