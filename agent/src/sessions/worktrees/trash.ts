import { constants, existsSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { cp, lstat, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { ProblemError, type Result, toProblem, Worktree } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { git, gitProblem, tryGit } from "../../git/git.ts";
import { Snapshots } from "../../git/snapshots.ts";
import { PRIVATE_FOLDER, readCache, readText, storageError, writePrivate } from "../../system/files.ts";
import { deckPath } from "../../system/paths.ts";
import { transcriptPath } from "../../transcripts/transcript.ts";
import { deleteStored, trashPath, underLock } from "../delete-stored.ts";
import type { RemoveHook } from "./hooks.ts";

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

const Receipt = z.object({
  version: z.literal(1),
  title: z.string(),
  worktree: Worktree,
  deletedAt: z.number(),
  /** Where git kept its record of the worktree, and where the branch stood. */
  record: z.optional(z.string()),
  tip: z.optional(z.string()),
});
type Receipt = z.infer<typeof Receipt>;

const receiptOf = (id: string): Receipt | undefined => readCache(trashPath(id, "receipt.json"), Receipt);
const recoveryRef = (id: string, what: "branch" | "head" | "index"): string => `refs/wavedeck/deleted/${id}/${what}`;

/**
 * Moves a session and its whole worktree, ignored files included, to the trash. Nothing is copied or removed file by
 * file, so no link is followed. Refs keep the commits from git's clean-up. Returns a warning if the branch had to stay.
 * With hooks it is copied instead: one expects to find the folder, and the other may have put it on another disk.
 */
export function trashSession(
  id: string,
  title: string,
  worktree: Worktree,
  hook?: RemoveHook,
): Promise<string | undefined> {
  const { repository, path, branch, byHook } = worktree;
  const copied = Boolean(hook || byHook);
  return underLock(id, async () => {
    const record = await recordOf(worktree);
    const tip = await tipOf(worktree);
    const present = existsSync(byHook && !record ? path : join(path, ".git"));
    const linked = present && (!byHook || record);
    const saved = {
      branch: tip,
      head: linked ? await tryGit(path, "rev-parse", "--verify", "HEAD") : undefined,
      index: linked ? await tryGit(path, "write-tree") : undefined,
    };
    for (const what of ["branch", "head", "index"] as const) {
      if (saved[what]) await git(repository, "update-ref", recoveryRef(id, what), saved[what]);
    }
    try {
      const receipt: Receipt = { version: 1, title, worktree, deletedAt: Date.now(), record, tip };
      writePrivate(trashPath(id, "receipt.json"), JSON.stringify(receipt));
      // It holds the index, and any submodule's commits. The repository may be on another disk, so it is copied.
      if (record) await cp(record, trashPath(id, "record"), { recursive: true, verbatimSymlinks: true });
      if (existsSync(path)) await (copied ? copyFolder : renameSync)(path, trashPath(id, "worktree"));
      renameSync(transcriptPath(id), trashPath(id, "session.jsonl"));
    } catch (error) {
      if (!copied && existsSync(trashPath(id, "worktree"))) renameSync(trashPath(id, "worktree"), path);
      await forget(id, repository);
      throw storageError("write", path, error);
    }
    try {
      new Snapshots(path).forget();
      const complaint = await hook?.();
      if (complaint) return complaint;
      if (copied && record) await rm(path, { recursive: true, force: true });
      if (record) await rm(record, { recursive: true, force: true });
      if (tip && !byHook && (await tipOf(worktree))) await git(repository, "branch", "-D", branch);
      return present ? undefined : `The worktree ${path} was already gone.`;
    } catch (error) {
      return `The branch ${branch} was kept: ${toProblem(error).message}`;
    }
  });
}

const tipOf = ({ repository, branch }: Worktree): Promise<string | undefined> =>
  tryGit(repository, "rev-parse", "--verify", `refs/heads/${branch}`);

function copyFolder(from: string, to: string): Promise<void> {
  const filter = (path: string): Promise<boolean> => lstat(path).then((entry) => !entry.isSocket() && !entry.isFIFO());
  const mode = constants.COPYFILE_FICLONE;
  return cp(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, mode, filter });
}

/** Found from the repository's side, so that a changed `.git` file cannot point us at something else to remove. */
async function recordOf({ repository, path }: Worktree): Promise<string | undefined> {
  const folder = await tryGit(repository, "rev-parse", "--path-format=absolute", "--git-path", "worktrees");
  const records = folder && existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  return records.find(
    (record) => resolve(record, readText(join(record, "gitdir"))?.trim() ?? "") === join(path, ".git"),
  );
}

export function restoreSession(id: string): Promise<void> {
  return underLock(id, async () => {
    const receipt = receiptOf(id);
    if (!receipt || !existsSync(trashPath(id, "session.jsonl")))
      throw new ProblemError("notFound", "This session is not in the trash.");
    const { worktree, record, tip } = receipt;
    const { repository, path, branch } = worktree;
    const hasFiles = existsSync(trashPath(id, "worktree"));
    const taken = [hasFiles && path, hasFiles && record].find((place) => place && existsSync(place));
    if (taken) throw gitProblem(`${taken} is in use again. Move it away first.`);
    // If the repository is gone, the files and the conversation still come back.
    const hasRepository = (await tryGit(repository, "rev-parse", "--git-dir")) !== undefined;
    if (tip && hasRepository && !(await tipOf(worktree))) await git(repository, "branch", branch, tip);
    if (hasFiles) {
      if (record && hasRepository)
        await cp(trashPath(id, "record"), record, { recursive: true, verbatimSymlinks: true });
      mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
      await (worktree.byHook ? copyFolder : renameSync)(trashPath(id, "worktree"), path);
    }
    renameSync(trashPath(id, "session.jsonl"), transcriptPath(id));
    await forget(id, repository);
  });
}

/** Also removes for good what has been there for 30 days. */
export async function listTrash(): Promise<Result<"trash/list">> {
  const kept: Result<"trash/list"> = [];
  for (const sessionId of existsSync(deckPath("trash")) ? readdirSync(deckPath("trash")) : []) {
    const receipt = receiptOf(sessionId);
    // Without its transcript, the deletion was cut short, and the session is still in use.
    if (!receipt || !existsSync(trashPath(sessionId, "session.jsonl"))) continue;
    const { title, worktree, deletedAt } = receipt;
    if (deletedAt + KEPT_MS > Date.now()) {
      kept.push({ sessionId, title, worktree, deletedAt, expiresAt: deletedAt + KEPT_MS });
    } else {
      await deleteStored(sessionId, trashPath(sessionId, "session.jsonl"));
      await forget(sessionId, worktree.repository);
    }
  }
  return kept.sort((a, b) => b.deletedAt - a.deletedAt);
}

async function forget(id: string, repository: string): Promise<void> {
  await rm(trashPath(id), { recursive: true, force: true });
  for (const what of ["branch", "head", "index"] as const)
    await tryGit(repository, "update-ref", "-d", recoveryRef(id, what));
}
