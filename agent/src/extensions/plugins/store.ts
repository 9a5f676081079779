import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname } from "node:path";
import * as z from "zod/mini";
import { writeJson } from "../../settings/jsonc.ts";
import { attempt } from "../../system/attempt.ts";
import { errorCode, PRIVATE_FOLDER, storageError } from "../../system/files.ts";
import { type Release, withLock } from "../../system/lock.ts";
import { deckPath } from "../../system/paths.ts";
import { validate } from "../../system/validate.ts";
import { Listing } from "./catalogue.ts";
import { readObject } from "./files.ts";
import { Origin } from "./origin.ts";
import { installRecords } from "./records.ts";

/*
 * Whatever is fetched goes into a new folder, a copy, which is never changed afterwards. One write of the index then
 * puts it in use, so a failure leaves the old state whole, and a session keeps the files that it loaded.
 */

const copy = z.uuid();
const Index = z.object({
  version: z.optional(z.literal(1, "it was written by a newer Wavedeck")),
  /** The origin of a marketplace's plugin is the marketplace's. */
  plugins: z._default(
    z.array(z.object({ id: z.string(), origin: Origin, copy, digest: z.string(), listing: z.optional(Listing) })),
    () => [],
  ),
  marketplaces: z._default(z.array(z.object({ origin: Origin, copy, fetchedAt: z.number() })), () => []),
});
export type Index = z.infer<typeof Index>;
export type Stored = Index["plugins"][number];

export const copyPath = (name: string): string => deckPath("plugins", "copies", name);

export const dataPath = (id: string): string => deckPath("plugins", "data", id.replace(/[^\p{L}\p{N}_@.-]/gu, "-"));

export const readIndex = (): Index =>
  validate(Index, readObject(installRecords().own), installRecords().own, "damaged");

export const changeIndex = (change: (index: Index) => Partial<Index>): Promise<void> =>
  withLock("plugins", () => {
    const index = readIndex();
    writeJson(installRecords().own, { ...index, ...change(index), version: 1 });
  });

/** Keeps a copy from being swept away, until it is released or this process ends. Any other folder needs no hold. */
export function hold(root: string): Release {
  if (dirname(root) !== copyPath("")) return () => {};
  const mark = `${root}.${process.pid}.${randomUUID()}`;
  // Where nothing can be written, nothing is swept either.
  attempt(() => writeFileSync(mark, ""));
  return () => void attempt(() => rmSync(mark));
}

/** Gives an operation new folders to fill. Afterwards, those that the index does not name are swept away. */
export class Workspace implements AsyncDisposable {
  private readonly holds: Release[] = [];

  keep(root: string): string {
    this.holds.push(hold(root));
    return root;
  }

  create(): { copy: string; root: string } {
    const root = copyPath(randomUUID());
    try {
      mkdirSync(dirname(root), { recursive: true, mode: PRIVATE_FOLDER });
      mkdirSync(this.keep(root));
    } catch (error) {
      throw storageError("write", root, error);
    }
    return { copy: basename(root), root };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const release of this.holds) release();
    await sweep();
  }
}

/** Deletes the copies that neither the index nor a running process needs. What resists is tried again next time. */
export async function sweep(): Promise<void> {
  // In this order, a copy that is just being put in use shows either by its hold or in the index.
  const names = attempt(() => readdirSync(copyPath(""))) ?? [];
  const marks = (attempt(() => readdirSync(copyPath(""))) ?? []).filter((name) => isRunning(name.split(".")[1]));
  const index = attempt(readIndex);
  if (!index) return;
  const used = new Set([
    ...marks.flatMap((mark) => [mark, mark.split(".")[0]]),
    ...[...index.plugins, ...index.marketplaces].map((stored) => stored.copy),
  ]);
  const unused = names.filter((name) => !used.has(name));
  await Promise.allSettled(unused.map((name) => rm(copyPath(name), { recursive: true, force: true })));
}

function isRunning(pid?: string): boolean {
  try {
    return pid !== undefined && process.kill(Number(pid), 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}
