import { closeSync, fdatasync, fsync, openSync } from "node:fs";
import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const LULL_MS = 4;
const MOST_LULLS = 20;

let writes = 0;
let nextFolderFlush: Promise<void> | undefined;

/** Creating a file waits for any flush that is under way, so a burst of messages is written first and flushed after. */
export async function burstOver(): Promise<void> {
  writes++;
  for (let [seen, lulls] = [0, 0]; seen !== writes && lulls < MOST_LULLS; lulls++) {
    seen = writes;
    await sleep(LULL_MS);
  }
}

/** `folder` is for a new file, whose name must survive a power cut too. */
export async function flush(file: number, folder?: string): Promise<void> {
  await Promise.all([promisify(fdatasync)(file), folder && flushFolder(folder)]);
}

/** One flush serves the files that were created together. */
function flushFolder(path: string): Promise<void> {
  nextFolderFlush ??= breathe().then(async () => {
    nextFolderFlush = undefined;
    try {
      const folder = openSync(path, "r");
      await promisify(fsync)(folder).finally(() => closeSync(folder));
    } catch {
      // Windows and some network disks cannot flush a folder, and the data is safe anyway.
    }
  });
  return nextFolderFlush;
}
