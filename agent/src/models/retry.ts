import { setTimeout as sleep } from "node:timers/promises";
import { toProblem } from "@wavedeck/protocol";
import { Setback } from "./errors.ts";
import type { StreamOptions } from "./types.ts";

const FIRST_WAIT_MS = 500;
/** A server that asks for more than this in all is better reported than waited for. */
const TOTAL_WAIT_MS = 120_000;

/** Uneven, so that sessions which failed together do not return together. */
const backoff = (attempt: number): number => FIRST_WAIT_MS * 2 ** (attempt - 1) * (1 - Math.random() / 4);

export async function withRetries<T>(run: () => Promise<T>, { signal, onRetry }: StreamOptions): Promise<T> {
  let waited = 0;
  for (let attempt = 1; ; attempt++) {
    try {
      return await run();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof Setback) || attempt > error.retries) throw error;
      const wait = Math.round(error.wait ?? backoff(attempt));
      waited += wait;
      if (waited > TOTAL_WAIT_MS) throw error;
      onRetry?.({ attempt, of: error.retries, at: Date.now() + wait, problem: toProblem(error) });
      await sleep(wait, undefined, { signal })
        .catch(() => signal.throwIfAborted())
        .finally(() => onRetry?.(null));
    }
  }
}
