import type { Worktree } from "@wavedeck/protocol";
import { useAtom } from "jotai";
import { lazy, type ReactNode, Suspense, useEffect } from "react";
import { openDialog } from "../navigation/dialog.ts";
import { useQuery } from "../rpc/hooks.ts";
import { localHost } from "../rpc/hosts.ts";
import type { Session } from "../session/session.ts";
import { Button } from "../ui/Button.tsx";
import { trashRevisionAtom } from "./atoms.ts";
import { useMessages } from "./placement-messages.ts";

const LazyMenu = lazy(async () => ({ default: (await import("./WorktreeMenu.tsx")).WorktreeMenu }));

export function WorktreeButton(props: { session: Session; worktree: Worktree }): ReactNode {
  return (
    <Suspense>
      <LazyMenu {...props} />
    </Suspense>
  );
}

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
    openDialog(import("./TrashDialog.tsx").then(({ TrashDialog }) => <TrashDialog host={localHost} />));
  return (
    <Button variant="quiet" icon="trash" className="trash-button" onClick={open}>
      {t.recentlyDeleted}
    </Button>
  );
}
