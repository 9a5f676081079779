import { openDialog } from "../navigation/dialog.ts";
import type { Host } from "../rpc/host.ts";

export function resumeSession(host: Host): void {
  void openDialog(import("./ResumeDialog.tsx").then(({ ResumeDialog }) => <ResumeDialog host={host} />));
}
