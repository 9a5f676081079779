import { type ReactNode, useEffect, useRef, useState } from "react";
import { closeDialog } from "../navigation/dialog.ts";
import type { SessionAddress } from "../navigation/navigation.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions } from "../rpc/hooks.ts";
import { listingOf } from "../session-list/listing.ts";
import { useMessages as useListMessages } from "../session-list/messages.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Losses, useLossCheck } from "../worktree/Losses.tsx";
import { announceDeletion } from "../worktree/outcomes.tsx";
import { useMessages } from "./messages.ts";

export function DeleteDialog({ host, sessionId, onDeleted }: SessionAddress & { onDeleted(): void }): ReactNode {
  const t = useMessages();
  const { untitled } = useListMessages();
  const [summary] = useState(listingOf(host).get(sessionId)?.summary);
  const title = summary?.title || untitled;
  const check = useLossCheck({ host, sessionId }, summary?.worktree !== undefined);
  const { run, pending, problem } = useActions();
  // The Enter that opened the dialog, pressed once too often, must not delete.
  const cancel = useRef<HTMLButtonElement>(null);
  useEffect(() => cancel.current?.focus(), []);

  const confirm = (): void => {
    if (pending) return;
    run("delete", async (signal) => {
      announceDeletion({ host, sessionId }, title, await host.request("session/delete", { sessionId }));
      if (signal.aborted) return;
      closeDialog();
      onDeleted();
    });
  };
  return (
    <Dialog title={t.deleteTitle} className="compact" onClose={closeDialog}>
      {summary?.worktree ? (
        <Losses check={check} title={title} branch={summary.worktree.branch} />
      ) : (
        <p>{t.deleteWarning(title)}</p>
      )}
      {summary && summary.status !== "idle" && <p>{t.deleteStops}</p>}
      {problem && <ProblemView problem={problem} />}
      <div className="actions trailing">
        <Button ref={cancel} onClick={closeDialog}>
          {t.cancel}
        </Button>
        <Button
          className="destructive"
          disabled={check === "checking"}
          aria-disabled={pending !== undefined}
          onClick={confirm}
        >
          {t.delete}
        </Button>
      </div>
    </Dialog>
  );
}
