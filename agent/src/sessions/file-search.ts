import fuzzysort from "fuzzysort";
import { realFolder } from "../system/folder.ts";
import { listFiles } from "../system/ripgrep.ts";

const MOST_RESULTS = 30;

/** One listing serves the keystrokes of one search, and is dropped soon after so that new files show up. */
const LISTING_LIFE_MS = 5000;
const listings = new Map<string, Promise<string[]>>();

export async function searchFiles(folder: string, query: string, signal: AbortSignal): Promise<string[]> {
  const paths = await listing(realFolder(folder));
  signal.throwIfAborted();
  if (!query)
    return paths
      .filter((path) => !/\/./.test(path))
      .sort()
      .slice(0, MOST_RESULTS);
  return fuzzysort.go(query, paths, { limit: MOST_RESULTS, threshold: 0 }).map(({ target }) => target);
}

function listing(cwd: string): Promise<string[]> {
  let paths = listings.get(cwd);
  if (!paths) {
    paths = listFiles(cwd, AbortSignal.timeout(20_000)).then(withFolders);
    listings.set(cwd, paths);
    const forget = (): void => {
      listings.delete(cwd);
      fuzzysort.cleanup();
    };
    paths.then(() => setTimeout(forget, LISTING_LIFE_MS).unref(), forget);
  }
  return paths;
}

function withFolders(files: string[]): string[] {
  const folders = new Set<string>();
  for (const file of files) {
    for (let end = file.lastIndexOf("/"); end > 0; end = file.lastIndexOf("/", end - 1)) {
      const folder = file.slice(0, end + 1);
      if (folders.has(folder)) break;
      folders.add(folder);
    }
  }
  return [...files, ...folders];
}
