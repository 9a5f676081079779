import fuzzysort, { type Snapshot } from "fuzzysort";
import { realFolder } from "../system/folder.ts";
import { listFiles } from "../system/ripgrep.ts";

const MOST_RESULTS = 30;
const MOST_FILES = 500_000;

/** One listing serves the keystrokes of one search, and is dropped after a pause so that new files show up. */
const LISTING_LIFE_MS = 5000;

interface Listing {
  topLevel: string[];
  /** Builds itself in the background, while the user reaches for the next key. */
  index: Snapshot;
  expiry: NodeJS.Timeout;
}

const listings = new Map<string, Promise<Listing>>();

export async function searchFiles(folder: string, query: string, signal: AbortSignal): Promise<string[]> {
  const cwd = realFolder(folder);
  const { topLevel, index, expiry } = await listings.getOrInsertComputed(cwd, list);
  signal.throwIfAborted();
  if (!query) return topLevel;
  expiry.refresh();
  return fuzzysort.go(query, index, { limit: MOST_RESULTS, threshold: 0 }).map(({ target }) => target);
}

async function list(cwd: string): Promise<Listing> {
  const forget = (): void => {
    listings.delete(cwd);
    fuzzysort.cleanup();
  };
  try {
    const paths = withFolders(await listFiles(cwd, AbortSignal.timeout(20_000), MOST_FILES));
    return {
      topLevel: paths
        .filter((path) => !/\/./.test(path))
        .sort()
        .slice(0, MOST_RESULTS),
      index: fuzzysort.snapshot(paths),
      expiry: setTimeout(forget, LISTING_LIFE_MS).unref(),
    };
  } catch (error) {
    forget();
    throw error;
  }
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
