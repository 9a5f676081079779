import type { CommandScope } from "../composer/useCommands.ts";
import { openDialog } from "../navigation/dialog.ts";
import { whenServed } from "../navigation/lazy.tsx";

export function openHelp(scope: CommandScope): void {
  void openDialog(whenServed(() => import("./HelpDialog.tsx")).then(({ HelpDialog }) => <HelpDialog {...scope} />));
}
