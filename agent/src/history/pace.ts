import { setImmediate as nextTick } from "node:timers/promises";

const SLICE_MS = 15;

/** Reading is synchronous, which is several times faster. A loop awaits this often, so that it can be cancelled and shared. */
export function pacer(signal?: AbortSignal): (onPause?: () => void) => Promise<void> {
  let since = performance.now();
  return async (onPause) => {
    if (performance.now() - since > SLICE_MS) {
      onPause?.();
      await nextTick();
      since = performance.now();
    }
    signal?.throwIfAborted();
  };
}
