import { once } from "node:events";
import { Worker } from "node:worker_threads";

const ENTRY = import.meta.url.endsWith(".ts") ? "worker.ts" : "page-worker.js";
const MOST_SECONDS = 20;
const MOST_HEAP_MIB = 512;

/** In a thread of its own, since a large or tangled page would otherwise hold up every session. */
export async function toMarkdown(html: string, stop: AbortSignal): Promise<string> {
  const worker = new Worker(new URL(ENTRY, import.meta.url), {
    workerData: html,
    // A program that embeds us may have flags that a thread refuses.
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: MOST_HEAP_MIB },
  });
  try {
    const signal = AbortSignal.any([stop, AbortSignal.timeout(MOST_SECONDS * 1000)]);
    const [markdown] = await once(worker, "message", { signal });
    return markdown;
  } catch (cause) {
    throw new Error("The page is too large or too deeply nested to be read.", { cause });
  } finally {
    void worker.terminate();
  }
}
