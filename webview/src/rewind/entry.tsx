import type { SessionState } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type ReactNode, useEffect } from "react";
import { openDialog } from "../navigation/dialog.ts";
import { lazyView, whenServed } from "../navigation/lazy.tsx";
import { store } from "../rpc/store.ts";
import type { Session } from "../session/session.ts";
import { rewindOf, type Target } from "./rewind.ts";

/** Without a prompt, the user picks one first. A new chat has none to offer, and says so. */
export function openRewind(session: Session | null, target?: Target): void {
  void openDialog(
    whenServed(() => import("./RewindDialog.tsx")).then(({ RewindDialog }) => (
      <RewindDialog session={session} initial={target} />
    )),
  );
}

const RedoBar = lazyView(async () => (await import("./RedoBar.tsx")).RedoBar);

interface AfterRewindProps {
  session: Session;
  state: SessionState;
  /** The conversation has been cut short, or made whole again. */
  onJump(): void;
}

/** What is left to say or to do after a rewind or an undo. */
export function AfterRewind({ session, state, onJump }: AfterRewindProps): ReactNode {
  const rewind = rewindOf(session.host, session.id);
  const left = useAtomValue(rewind.leftAtom);
  useEffect(() => store.sub(rewind.jumpsAtom, onJump), [rewind, onJump]);
  useEffect(() => {
    if (state.activity === "working") rewind.report([]);
  }, [rewind, state.activity]);
  if (!state.canRedo && !left) return null;
  return <RedoBar key={session.id} session={session} state={state} />;
}
