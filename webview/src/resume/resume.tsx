import { openDialog } from "../navigation/dialog.ts";
import { whenServed } from "../navigation/lazy.tsx";
import type { Host } from "../rpc/host.ts";

export function resumeSession(host: Host): void {
  void openDialog(
    whenServed(() => import("./ResumeDialog.tsx")).then(({ ResumeDialog }) => <ResumeDialog host={host} />),
  );
}
