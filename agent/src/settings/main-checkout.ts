import { realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { settingsText } from "./file.ts";

/** The same folder in the repository's main checkout, for a folder in a linked worktree. Otherwise the folder itself. */
export function mainCheckout(cwd: string): string {
  try {
    for (let top = cwd; top !== dirname(top); top = dirname(top)) {
      const marker = statSync(join(top, ".git"), { throwIfNoEntry: false });
      if (marker) return marker.isFile() ? join(ownerOf(top), relative(top, cwd)) : cwd;
    }
  } catch {
    // A worktree whose repository has gone stands for itself.
  }
  return cwd;
}

const pathIn = (file: string): string =>
  realpathSync.native(resolve(dirname(file), settingsText(file).replace("gitdir:", "").trim()));

/** Any archive can hold a `.git` file that names a trusted repository, so the repository must name it back. */
function ownerOf(top: string): string {
  const entry = pathIn(join(top, ".git"));
  const store = dirname(dirname(entry));
  const listed = basename(dirname(entry)) === "worktrees" && basename(store) === ".git";
  return listed && dirname(pathIn(join(entry, "gitdir"))) === top ? dirname(store) : top;
}
