import { mkdtempDisposableSync, realpathSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import { ProblemError } from "@wavedeck/protocol";
import { isMissing, storageError } from "./files.ts";
import { resolvePath } from "./paths.ts";

/** The real path of a folder as the user typed it. */
export function realFolder(typed: string): string {
  const path = resolvePath(".", typed);
  try {
    if (statSync(path).isDirectory()) return realpathSync.native(path);
  } catch (error) {
    if (!isMissing(error)) throw storageError("read", path, error);
    throw new ProblemError("folderMissing", `The folder ${path} does not exist.`);
  }
  throw new ProblemError("folderMissing", `${path} is a file, not a folder.`);
}

export function isFolder(path: string | null): boolean {
  try {
    return path !== null && isAbsolute(path) && statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** For `using`, which removes it with all that it holds. */
export const scratchFolder = (purpose: string): Disposable & { path: string } =>
  mkdtempDisposableSync(join(tmpdir(), `wavedeck-${purpose}-`));
