import { execFile } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { promisify } from "node:util";
import { ProblemError } from "@wavedeck/protocol";
import { storageError } from "../system/files.ts";
import { tryLock } from "../system/lock.ts";
import { deckPath } from "../system/paths.ts";
import { ripgrepPath } from "../system/ripgrep.ts";
import { attachmentPath } from "../transcripts/attachments.ts";
import { transcriptPath } from "../transcripts/transcript.ts";
import { saveDraft } from "./view-store.ts";

export const trashPath = (id: string, ...parts: string[]): string => deckPath("trash", id, ...parts);

export async function underLock<T>(id: string, task: () => Promise<T>): Promise<T> {
  const release = await tryLock(id);
  if (!release) throw new ProblemError("locked", "Another Wavedeck process is running a turn in this session.");
  return task().finally(release);
}

/** Removes a transcript, readable or not, with all that only it refers to. */
export function deleteStored(id: string, path = transcriptPath(id)): Promise<void> {
  return underLock(id, async () => {
    const attached = await attachmentsIn([path]);
    await rm(path, { force: true }).catch((error) => {
      throw storageError("write", path, error);
    });
    // The session is gone, whatever becomes of what it left around.
    await removeBelongings(id, attached).catch(() => {});
  });
}

async function removeBelongings(id: string, attached: Set<string> | undefined): Promise<void> {
  saveDraft(id, { text: "" });
  for (const folder of ["outputs", "joined"]) await rm(deckPath(folder, id), { recursive: true, force: true });
  const trashed = existsSync(deckPath("trash"))
    ? readdirSync(deckPath("trash")).map((other) => trashPath(other, "session.jsonl"))
    : [];
  const shared =
    attached?.size && (await attachmentsIn([deckPath("sessions"), deckPath("drafts"), ...trashed].filter(existsSync)));
  if (shared) for (const file of attached) if (!shared.has(file)) await rm(attachmentPath(file), { force: true });
}

/** Undefined unless every file could be searched. */
async function attachmentsIn(paths: string[]): Promise<Set<string> | undefined> {
  const flags = ["--no-config", "--no-ignore", "--text", "--no-filename", "--only-matching", "--replace=$1"];
  try {
    const { stdout } = await promisify(execFile)(ripgrepPath(), [...flags, '"id":"([0-9a-f]{64})"', "--", ...paths], {
      maxBuffer: 1e8,
    });
    return new Set(stdout.split("\n").filter(Boolean));
  } catch (error) {
    const noMatch = (error as { code?: unknown }).code === 1;
    return noMatch ? new Set() : undefined;
  }
}
