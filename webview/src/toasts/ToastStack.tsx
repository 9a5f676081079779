import "./toasts.css";
import { useAtomValue } from "jotai";
import type { ReactNode } from "react";
import { HostTag } from "../hosts/entry.tsx";
import { hashOf, openBeside, openChat, screenAtom } from "../navigation/navigation.ts";
import { stackedAtom } from "../navigation/panes.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { outcomeAtom } from "../worktree/atoms.ts";
import { useMessages } from "./messages.ts";
import { dismissToast, requestShownAtom, toastsAtom } from "./toasts.ts";

export function ToastStack(): ReactNode {
  const t = useMessages();
  const toasts = useAtomValue(toastsAtom);
  const outcome = useAtomValue(outcomeAtom);
  const screen = useAtomValue(screenAtom);
  const requestShown = useAtomValue(requestShownAtom);
  // The board shows the same requests in full.
  const onBoard = screen === "board";
  // A view that is too narrow for two panes side by side is not split unasked.
  const open = useAtomValue(stackedAtom) ? openChat : openBeside;
  return (
    <section
      className="toasts stack"
      aria-label={t.notifications}
      aria-live="polite"
      data-over={screen}
      data-request-shown={requestShown}
    >
      {outcome}
      {(onBoard ? [] : toasts).map((session) => (
        <div key={hashOf(session)} className="toast line">
          <span className="dot waiting" />
          <div className="grow">
            <p className="truncate" title={session.summary.title}>
              {session.summary.title}
            </p>
            <p className="line muted small">
              {t.waitingFor[session.summary.waitingFor ?? "approval"]} <HostTag host={session.host} />
            </p>
          </div>
          <Button variant="link" onClick={() => open(session)}>
            {t.view}
          </Button>
          <IconButton icon="close" label={t.dismiss} onClick={() => dismissToast(session)} />
        </div>
      ))}
    </section>
  );
}
