import { setImmediate as nextTick } from "node:timers/promises";

const SLICE_MS = 15;

/** Reading is synchronous, which is several times faster. A loop pauses when due, so that it can be cancelled and shared. */
export class Pacer {
  private since = performance.now();

  constructor(private readonly signal?: AbortSignal) {}

  isDue(): boolean {
    this.signal?.throwIfAborted();
    return performance.now() - this.since > SLICE_MS;
  }

  async pause(): Promise<void> {
    await nextTick();
    this.since = performance.now();
    this.signal?.throwIfAborted();
  }
}
