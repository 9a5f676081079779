import type { Result } from "@wavedeck/protocol";
import { attempt } from "../system/attempt.ts";
import { statSession, summarize } from "../transcripts/listing.ts";
import { Transcript } from "../transcripts/transcript.ts";
import { deleteStored } from "./delete-stored.ts";
import type { Session } from "./session.ts";
import { removeHookOf } from "./worktrees/hooks.ts";
import { isShared } from "./worktrees/status.ts";
import { listTrash, trashSession } from "./worktrees/trash.ts";

/** A session with a worktree of its own goes to the trash with it. Any other is removed at once. */
export async function deleteSession(id: string, opened?: Session): Promise<Result<"session/delete">> {
  const stored = statSession(id);
  const { worktree: linked, title = "" } = stored ? summarize(stored) : {};
  const worktree = linked ?? attempt(() => Transcript.open(id).state.hookFolder);
  const hook = worktree && (await removeHookOf(id, worktree));
  // Only a hook knows how to remove a folder that is not git's.
  if (!worktree || !(linked || hook) || isShared(id, worktree)) {
    await deleteStored(id);
    return { restorable: false };
  }
  // A job that still ran in the worktree would write into the trash, and on Windows hold the folder.
  await Promise.all(opened?.state().jobs.map((job) => opened.workbench.stopJob(job.id)) ?? []);
  const warning = await trashSession(id, title, worktree, hook);
  await listTrash().catch(() => {});
  return { restorable: true, warning };
}
