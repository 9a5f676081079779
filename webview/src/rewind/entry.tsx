import type { SessionState } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { lazy, type ReactNode, Suspense } from "react";
import { openDialog } from "../navigation/dialog.ts";
import type { Session } from "../session/session.ts";
import { rewindOf, type Target } from "./rewind.ts";

/** Without a prompt, the user picks one first. A new chat has none to offer, and says so. */
export function openRewind(session: Session | null, target?: Target): void {
  void openDialog(
    import("./RewindDialog.tsx").then(({ RewindDialog }) => <RewindDialog session={session} initial={target} />),
  );
}

const LazyBar = lazy(async () => ({ default: (await import("./RedoBar.tsx")).RedoBar }));

/** What is left to say or to do after a rewind or an undo. */
export function AfterRewind({ session, state }: { session: Session; state: SessionState }): ReactNode {
  const leftovers = useAtomValue(rewindOf(session.host, session.id).leftoversAtom);
  if (!state.canRedo && leftovers.length === 0) return null;
  return (
    <Suspense>
      <LazyBar key={session.id} session={session} state={state} />
    </Suspense>
  );
}
