import type { Result, Worktree } from "@wavedeck/protocol";
import { git, records, tryGit } from "../../git/git.ts";
import { isWithin } from "../../system/real-paths.ts";
import { storedSessions, summarize } from "../../transcripts/listing.ts";

const some = (names: string[]): { count: number; names: string[] } => ({
  count: names.length,
  names: names.slice(0, 100),
});

/** Each record is two letters of status, a space and a path. */
export async function statusOf(folder: string, ...options: string[]): Promise<string[]> {
  return records(
    await git(
      folder,
      "--no-optional-locks",
      "status",
      "--porcelain",
      "-z",
      "--no-renames",
      "--ignore-submodules=none",
      ...options,
    ),
  );
}

/** Whether another session works there: a fork, or one started in the worktree as a project. */
export const isShared = (sessionId: string, { path }: Worktree): boolean =>
  storedSessions().some((stored) => stored.id !== sessionId && isWithin(path, summarize(stored).cwd));

export async function worktreeStatus(sessionId: string, worktree: Worktree): Promise<Result<"worktree/status">> {
  const { path, branch, base } = worktree;
  const merged = base && (await tryGit(path, "rev-parse", "--verify", `refs/heads/${base}`));
  // With no base branch to go by, work counts as merged if any other branch has it.
  const elsewhere = merged ? [merged] : [`--exclude=${branch}`, "--branches", "--remotes"];
  const [files, commits] = await Promise.all([
    statusOf(path, "--untracked-files=all", "--ignored=matching"),
    git(
      path,
      "log",
      "--format=%h %s",
      "--no-show-signature",
      "--ignore-missing",
      "HEAD",
      `refs/heads/${branch}`,
      "--not",
      ...elsewhere,
      "--",
    ),
  ]);
  const paths = (ignored: boolean): string[] =>
    files.filter((file) => file.startsWith("!!") === ignored).map((file) => file.slice(3));
  return {
    uncommitted: some(paths(false)),
    unmerged: some(commits.split("\n").filter(Boolean)),
    ignored: some(paths(true)),
    shared: isShared(sessionId, worktree),
  };
}
