/** Stops waiting for work that cannot itself be cancelled. */
export function unlessAborted<T>(signal: AbortSignal, work: T | Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason);
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop);
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", stop));
  });
}

/** Waits for an event, or gives up quietly. */
export function atMost(ms: number, event: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    // After a busy spell timers fire before waiting input is read; the immediate lets it in.
    const timer = setTimeout(() => setImmediate(resolve), ms);
    void event.then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}
