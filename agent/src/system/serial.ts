export type Serial = <T>(task: () => T | Promise<T>) => Promise<T>;

/** Runs tasks one after another. A failure reaches its own caller only. */
export function serial(): Serial {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}
