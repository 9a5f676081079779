import { type ReactNode, useEffect, useRef, useState } from "react";
import { closeDialog } from "../navigation/dialog.ts";
import type { SessionAddress } from "../navigation/navigation.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions } from "../rpc/hooks.ts";
import { listingOf } from "../session-list/listing.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { useMessages } from "./messages.ts";

export function DeleteDialog({ host, sessionId, onDeleted }: SessionAddress & { onDeleted(): void }): ReactNode {
  const t = useMessages();
  const [summary] = useState(listingOf(host).get(sessionId)?.summary);
  const { run, pending, problem } = useActions();
  // The Enter that opened the dialog, pressed once too often, must not delete.
  const cancel = useRef<HTMLButtonElement>(null);
  useEffect(() => cancel.current?.focus(), []);

  const confirm = (): void => {
    if (pending) return;
    run("delete", async (signal) => {
      await host.request("session/delete", { sessionId });
      if (signal.aborted) return;
      closeDialog();
      onDeleted();
    });
  };
  return (
    <Dialog title={t.deleteTitle} className="compact" onClose={closeDialog}>
      <p>{t.deleteWarning(summary?.title || t.untitled)}</p>
      {summary && summary.status !== "idle" && <p>{t.deleteStops}</p>}
      {problem && <ProblemView problem={problem} />}
      <div className="actions trailing">
        <Button ref={cancel} onClick={closeDialog}>
          {t.cancel}
        </Button>
        <Button className="destructive" aria-disabled={pending !== undefined} onClick={confirm}>
          {t.delete}
        </Button>
      </div>
    </Dialog>
  );
}
