import { createHash } from "node:crypto";
import { constants, createReadStream } from "node:fs";
import { copyFile, mkdir, readdir, realpath, stat, symlink } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { ProblemError } from "@wavedeck/protocol";
import { storageError } from "../../system/files.ts";
import { isWithin } from "../../system/real-paths.ts";

const MOST_FILES = 100_000;
const MOST_BYTES = 1024 ** 3;
const MOST_DEPTH = 64;

/**
 * Copies a plugin out of the folder that it came in, and returns a digest of its files. A link within the plugin stays
 * a link, one to elsewhere in that folder becomes what it points at, and one that leads out of it is left behind.
 */
export async function copyPlugin(folder: string, from: string, to: string, signal: AbortSignal): Promise<string> {
  const [bounds, plugin, target] = await Promise.all([realpath(folder), realpath(from), realpath(to)]);
  if (!isWithin(bounds, plugin))
    throw new ProblemError("invalid", "The plugin is a link that leads out of its folder.");
  if (isWithin(plugin, target))
    throw new ProblemError("invalid", `${from} holds Wavedeck's own data, so it is no plugin.`);
  const digest = createHash("sha256");
  const total = { files: 0, bytes: 0 };

  async function copyFolder(source: string, path: string, depth: number): Promise<void> {
    const entries = await readdir(source, { withFileTypes: true });
    for (const entry of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
      signal.throwIfAborted();
      const [place, copy] = [join(source, entry.name), join(path, entry.name)];
      const real = entry.isSymbolicLink() ? await realpath(place).catch(() => undefined) : place;
      if (entry.name === ".git" || !real || !isWithin(bounds, real) || isWithin(real, source)) continue;
      const stats = await stat(real);
      total.bytes += stats.isFile() ? stats.size : 0;
      if (++total.files > MOST_FILES || total.bytes > MOST_BYTES || depth > MOST_DEPTH) {
        throw new ProblemError("tooLarge", "A plugin holds at most 100,000 files and 1 GB, in folders up to 64 deep.");
      }
      digest.update(`\0${relative(target, copy)}\0${stats.mode & 0o100}\0`);
      if (real !== place && isWithin(plugin, real)) {
        const link = relative(dirname(copy), join(target, relative(plugin, real)));
        digest.update(link);
        await symlink(link, copy);
      } else if (stats.isDirectory()) {
        await mkdir(copy);
        await copyFolder(real, copy, depth + 1);
      } else if (stats.isFile()) {
        await copyFile(real, copy, constants.COPYFILE_FICLONE);
        for await (const chunk of createReadStream(copy)) digest.update(chunk);
      }
    }
  }

  await copyFolder(plugin, target, 0).catch((error) => {
    throw error instanceof ProblemError || signal.aborted ? error : storageError("write", `a copy of ${from}`, error);
  });
  return digest.digest("hex");
}
