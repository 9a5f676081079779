import type { Worktree } from "@wavedeck/protocol";
import { type ReactNode, type SyntheticEvent, useState } from "react";
import { closeDialog } from "../navigation/dialog.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions, useQuery } from "../rpc/hooks.ts";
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
  const [commits, setCommits] = useState(0);
  const status = useQuery(host, "worktree/status", how === "merge" ? { sessionId } : null, commits);
  const uncommitted = status.value?.uncommitted.count ?? 0;
  const needsCommit = how === "commit" || uncommitted > 0;
  const waiting = Boolean(pending) || status.loading;

  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    if (waiting) return;
    run(how, async (signal) => {
      if (needsCommit) {
        await host.request("worktree/commit", { sessionId, message });
        setCommits(commits + 1);
      }
      if (how !== "commit") await host.request(`worktree/${how}`, { sessionId });
      if (!signal.aborted) closeDialog();
      announce(texts.done(target));
    });
  };
  return (
    <Dialog title={texts.title} className="compact" onClose={closeDialog}>
      <form className="stack" onSubmit={submit}>
        <p>{texts.explain(worktree.branch, target)}</p>
        {uncommitted > 0 && <p>{t.committedFirst(uncommitted)}</p>}
        {needsCommit && (
          <TextField
            autoFocus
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
          <Button type="submit" variant="primary" icon={pending ? "spinner" : undefined} aria-disabled={waiting}>
            {uncommitted > 0 ? t.commitAndMerge : texts.confirm}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
