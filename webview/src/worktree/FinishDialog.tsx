import type { Worktree } from "@wavedeck/protocol";
import { type ReactNode, type SyntheticEvent, useState } from "react";
import { closeDialog } from "../navigation/dialog.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions } from "../rpc/hooks.ts";
import { store } from "../rpc/store.ts";
import type { Session } from "../session/session.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { TextField } from "../ui/Fields.tsx";
import { baseName } from "../ui/paths.ts";
import { useMessages } from "./messages.ts";
import { announce } from "./outcomes.tsx";

export type Finish = "commit" | "merge" | "apply";

export function FinishDialog(props: { session: Session; worktree: Worktree; how: Finish }): ReactNode {
  const { session, worktree, how } = props;
  const { host, id: sessionId } = session;
  const t = useMessages();
  const texts = t.finish[how];
  const target = (how === "merge" && worktree.base) || baseName(worktree.checkout);
  const [message, setMessage] = useState(store.get(session.stateAtom)?.title ?? "");
  const { run, pending, problem } = useActions();

  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    if (pending) return;
    run(how, async (signal) => {
      if (how === "commit") await host.request("worktree/commit", { sessionId, message });
      else await host.request(`worktree/${how}`, { sessionId });
      if (!signal.aborted) closeDialog();
      announce(texts.done(target));
    });
  };
  return (
    <Dialog title={texts.title} className="compact" onClose={closeDialog}>
      <form className="stack" onSubmit={submit}>
        <p>{texts.explain(worktree.branch, target)}</p>
        {how === "commit" && (
          <TextField
            label={t.commitMessage}
            required
            value={message}
            onFocus={(event) => event.target.select()}
            onChange={(event) => setMessage(event.target.value)}
          />
        )}
        {problem && <ProblemView problem={problem} />}
        <div className="actions trailing">
          <Button onClick={closeDialog}>{t.cancel}</Button>
          <Button type="submit" variant="primary" icon={pending ? "spinner" : undefined} aria-disabled={!!pending}>
            {texts.confirm}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
