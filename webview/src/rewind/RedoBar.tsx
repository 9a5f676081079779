import "./rewind.css";
import type { SessionState } from "@wavedeck/protocol";
import type { MouseEvent, ReactNode } from "react";
import { LeftoversNote } from "../changes/LeftoversNote.tsx";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions } from "../rpc/hooks.ts";
import type { Session } from "../session/session.ts";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { useMessages } from "./messages.ts";
import { rewindOf } from "./rewind.ts";

export function RedoBar({ session, state }: { session: Session; state: SessionState }): ReactNode {
  const t = useMessages();
  const rewind = rewindOf(session.host, session.id);
  const { run, pending, problem } = useActions();
  const redo = ({ currentTarget }: MouseEvent, force = false): void => {
    // The button is about to go.
    currentTarget.closest(".dock")?.querySelector("textarea")?.focus();
    if (!pending) run("redo", () => rewind.redo(force));
  };
  return (
    <div className="after-rewind stack">
      <LeftoversNote session={session} cwd={state.cwd} onInsist={(event) => redo(event, true)} />
      {problem && <ProblemView problem={problem} />}
      {state.canRedo && (
        <p className="redo-bar line muted small" role="status">
          <Icon name="undo" />
          <span className="grow">{t.canRedo}</span>
          <Button variant="link" icon="redo" disabled={state.activity !== "idle"} onClick={redo}>
            {t.redo}
          </Button>
        </p>
      )}
    </div>
  );
}
