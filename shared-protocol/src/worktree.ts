import * as z from "zod/mini";
import { Id } from "./items.ts";
import { done, request } from "./request.ts";

const text = z.string();
const sessionId = Id;

export const Worktree = z.object({
  /** The main checkout, under which the session is grouped. */
  repository: text,
  /** The checkout that the session was started from: the main one, unless the user keeps worktrees too. */
  checkout: text,
  /** The commit that it began at. */
  start: text,
  path: text,
  branch: text,
  /** The local branch to merge into. Null if the worktree began at a detached head. */
  base: z.nullable(text),
  /** A WorktreeCreate hook made it, and its branch is not ours to delete. */
  byHook: z.optional(z.boolean()),
});
export type Worktree = z.infer<typeof Worktree>;

/** The first hundred, and how many there are. */
const Some = z.object({ count: z.number(), names: z.array(text) });

export const worktreeRequests = {
  /** Null outside a repository, and without git. With no commit yet, `branches` is empty and no worktree can be made. */
  "worktree/branches": request(
    { cwd: text },
    z.nullable(
      z.object({
        /** Null at a detached head, which a worktree can still start from, as `HEAD`. */
        current: z.nullable(text),
        branches: z.array(text),
        hasCommits: z.boolean(),
        /** A new worktree's submodules are empty until its setup command fetches them. */
        hasSubmodules: z.boolean(),
      }),
    ),
  ),
  /** What deleting would take along, asked of git now. `shared`: another session uses the worktree, so it stays. */
  "worktree/status": request(
    { sessionId },
    z.object({ uncommitted: Some, unmerged: Some, ignored: Some, shared: z.boolean() }),
  ),
  "worktree/commit": request({ sessionId, message: text }, done),
  /** Merges the committed work into the base branch. On a conflict or a dirty checkout it fails with nothing changed. */
  "worktree/merge": request({ sessionId }, done),
  /** Puts all the work, committed or not, in the main checkout as uncommitted changes. Fails likewise. */
  "worktree/apply": request({ sessionId }, done),
  /** Deleted worktree sessions, newest first, each of which can be restored until it expires. */
  "trash/list": request(
    {},
    z.array(z.object({ sessionId, title: text, worktree: Worktree, deletedAt: z.number(), expiresAt: z.number() })),
  ),
  "trash/restore": request({ sessionId }, done),
};
