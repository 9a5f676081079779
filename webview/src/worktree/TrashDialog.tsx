import "./worktree.css";
import type { ReactNode } from "react";
import { closeDialog } from "../navigation/dialog.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions, useQuery } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { useMessages as useListMessages } from "../session-list/messages.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Loading } from "../ui/Loading.tsx";
import { baseName } from "../ui/paths.ts";
import { useMessages } from "./messages.ts";
import { useMessages as usePlacementMessages } from "./placement-messages.ts";
import { restoreSession } from "./restore.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

export function TrashDialog({ host }: { host: Host }): ReactNode {
  const t = useMessages();
  const { untitled } = useListMessages();
  const trash = useQuery(host, "trash/list", {});
  const { run, pending, problem } = useActions();
  const restore = (sessionId: string): void =>
    run(sessionId, async (signal) => {
      await restoreSession({ host, sessionId });
      if (!signal.aborted) closeDialog();
    });
  return (
    <Dialog title={usePlacementMessages().recentlyDeleted} onClose={closeDialog}>
      <p className="muted">{trash.value?.length === 0 ? t.trashEmpty : t.trashAdvice}</p>
      {trash.loading && <Loading />}
      {trash.problem && <ProblemView problem={trash.problem} onRetry={trash.reload} />}
      <ul className="plain-list trash-list">
        {trash.value?.map(({ sessionId, title, worktree, expiresAt }) => (
          <li key={sessionId} className="line">
            <div className="grow">
              <p className="truncate">{title || untitled}</p>
              <p className="muted small truncate" title={worktree.repository}>
                {t.daysLeft(Math.ceil((expiresAt - Date.now()) / DAY_MS))} · {baseName(worktree.repository)} ·{" "}
                {worktree.branch}
              </p>
            </div>
            <Button
              icon={pending === sessionId ? "spinner" : undefined}
              aria-label={t.restoreSession(title || untitled)}
              onClick={() => pending || restore(sessionId)}
            >
              {t.restore}
            </Button>
          </li>
        ))}
      </ul>
      {problem && <ProblemView problem={problem} />}
    </Dialog>
  );
}
