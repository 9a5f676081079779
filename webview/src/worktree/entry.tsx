import { useAtom, useAtomValue } from "jotai";
import { type ReactNode, useEffect } from "react";
import { HostTag } from "../hosts/entry.tsx";
import { openDialog } from "../navigation/dialog.ts";
import { lazyView, whenServed } from "../navigation/lazy.tsx";
import { useQuery } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { hostsAtom } from "../rpc/remotes.ts";
import { Button } from "../ui/Button.tsx";
import { trashRevisionAtom } from "./atoms.ts";
import { useMessages } from "./placement-messages.ts";

export const WorktreeButton = lazyView(async () => (await import("./WorktreeMenu.tsx")).WorktreeMenu);

export function TrashButtons(): ReactNode {
  return useAtomValue(hostsAtom).map((host) => <TrashButton key={host.id} host={host} />);
}

/** Shows only while there is something to restore. */
function TrashButton({ host }: { host: Host }): ReactNode {
  const t = useMessages();
  const [revision, setRevision] = useAtom(trashRevisionAtom);
  const trash = useQuery(host, "trash/list", {}, revision);
  useEffect(() => {
    const shown = new AbortController();
    host.on("session/removed", () => setRevision((last) => last + 1), shown.signal);
    return () => shown.abort();
  }, [host, setRevision]);
  if (!trash.value?.length) return null;
  const open = (): Promise<void> =>
    openDialog(whenServed(() => import("./TrashDialog.tsx")).then(({ TrashDialog }) => <TrashDialog host={host} />));
  return (
    <Button variant="quiet" icon="trash" className="trash-button" onClick={open}>
      {t.recentlyDeleted} <HostTag host={host} />
    </Button>
  );
}
