import { type changeRequests, ProblemError, type Worktree, type worktreeRequests } from "@wavedeck/protocol";
import type { Session } from "../sessions/session.ts";
import { type Handlers, upToDate } from "./handler.ts";

const review = () => import("../sessions/changes/review.ts");
const rewind = () => import("../sessions/changes/rewind.ts");
const finish = () => import("../sessions/worktrees/finish.ts");
const trash = () => import("../sessions/worktrees/trash.ts");

function worktreeOf({ transcript }: Session): Worktree {
  if (!transcript.state.worktree) throw new ProblemError("invalid", "This session has no worktree.");
  return transcript.state.worktree;
}

export const changeHandlers: Pick<Handlers, keyof typeof changeRequests | keyof typeof worktreeRequests> = {
  "changes/list": upToDate(async (session, { turnId }) => (await review()).listChanges(session, turnId)),
  "changes/diff": upToDate(async (session, params) => (await review()).diffOf(session, params)),
  "changes/keep": upToDate(async (session, params) => (await review()).keep(session, params)),
  "changes/undo": upToDate(async (session, params) =>
    (await import("../sessions/changes/undo.ts")).undo(session, params),
  ),
  "rewind/prompts": upToDate(async (session) => (await rewind()).listPrompts(session)),
  "rewind/preview": upToDate(async (session, { promptId }) => (await rewind()).preview(session, promptId)),
  "rewind/apply": upToDate(async (session, params) => (await rewind()).rewind(session, params)),
  "rewind/redo": upToDate(async (session, { force }) => (await rewind()).redo(session, force)),

  "worktree/branches": async ({ cwd }) => (await import("../sessions/worktrees/create.ts")).listBranches(cwd),
  "worktree/status": upToDate(async (session) =>
    (await import("../sessions/worktrees/status.ts")).worktreeStatus(session.id, worktreeOf(session)),
  ),
  "worktree/commit": upToDate((session, { message }) =>
    session.betweenTurns(async (signal) => (await finish()).commit(worktreeOf(session), message, signal)),
  ),
  "worktree/merge": upToDate((session) =>
    session.betweenTurns(async () => (await finish()).merge(worktreeOf(session))),
  ),
  "worktree/apply": upToDate((session) =>
    session.betweenTurns(async () => (await finish()).apply(worktreeOf(session))),
  ),
  "trash/list": async () => (await trash()).listTrash(),
  async "trash/restore"({ sessionId }, { hub }) {
    await (await trash()).restoreSession(sessionId);
    await (await hub.sessions()).tree.announce(sessionId);
  },
};
