import { useAtom } from "jotai";
import { type ReactNode, useEffect } from "react";
import { openDialog } from "../navigation/dialog.ts";
import { lazyView, whenServed } from "../navigation/lazy.tsx";
import { useQuery } from "../rpc/hooks.ts";
import { localHost } from "../rpc/hosts.ts";
import { Button } from "../ui/Button.tsx";
import { trashRevisionAtom } from "./atoms.ts";
import { useMessages } from "./placement-messages.ts";

export const WorktreeButton = lazyView(async () => (await import("./WorktreeMenu.tsx")).WorktreeMenu);

/** Shows only while there is something to restore. */
export function TrashButton(): ReactNode {
  const t = useMessages();
  const [revision, setRevision] = useAtom(trashRevisionAtom);
  const trash = useQuery(localHost, "trash/list", {}, revision);
  useEffect(() => {
    const shown = new AbortController();
    localHost.on("session/removed", () => setRevision((last) => last + 1), shown.signal);
    return () => shown.abort();
  }, [setRevision]);
  if (!trash.value?.length) return null;
  const open = (): Promise<void> =>
    openDialog(
      whenServed(() => import("./TrashDialog.tsx")).then(({ TrashDialog }) => <TrashDialog host={localHost} />),
    );
  return (
    <Button variant="quiet" icon="trash" className="trash-button" onClick={open}>
      {t.recentlyDeleted}
    </Button>
  );
}
