import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { watch } from "chokidar";
import { attempt } from "../system/attempt.ts";

/** Longer than the 50 ms in which chokidar drops a file's further changes. */
const SETTLE_MS = 100;

/**
 * Calls back, once for each burst, when one of the files changes, comes or goes. They lie below `root`, which is what
 * is watched, because a file and its folder may not exist yet or be replaced. Returns the way to stop.
 */
export function watchFiles(root: string, files: string[], onChange: () => void): () => Promise<void> {
  const wanted = new Set([root]);
  for (const file of files) for (let path = file; path.length > root.length; path = dirname(path)) wanted.add(path);
  // An editor that replaces the file behind a link does so in that file's own folder.
  const targets = files.map(realPath);
  const elsewhere = targets.filter((target) => !wanted.has(target)).flatMap((target) => [target, dirname(target)]);
  const roots = [root, ...elsewhere.filter((path) => !targets.includes(path))];
  const known = new Set([...wanted, ...elsewhere].map(withSlashes));

  let timer: NodeJS.Timeout | undefined;
  const changed = (): void => {
    clearTimeout(timer);
    timer = setTimeout(onChange, SETTLE_MS);
  };
  const ignored = (path: string): boolean => !known.has(withSlashes(path));
  const watcher = watch(roots, { ignored, ignoreInitial: true, ignorePermissionErrors: true })
    .on("all", changed)
    // For what changed while it was starting.
    .on("ready", changed)
    // Only views would miss it: every turn reads the files itself.
    .on("error", (error) => console.error(`wavedeck: Cannot watch ${root}: ${(error as Error).message}`));
  return () => {
    clearTimeout(timer);
    return watcher.close();
  };
}

const realPath = (file: string): string => attempt(() => realpathSync.native(file)) ?? file;

const withSlashes = (path: string): string => path.replaceAll("\\", "/");
