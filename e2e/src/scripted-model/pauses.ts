/** Holds a scripted reply until the test lets it go. */
export function gate(): { opened: Promise<void>; open(): void } {
  const { promise: opened, resolve: open } = Promise.withResolvers<void>();
  return { opened, open };
}

/** A reply that pauses between its halves. */
export async function* halves(first: string, pause: Promise<void>, second: string): AsyncGenerator<string> {
  yield first;
  await pause;
  yield second;
}

export const never = new Promise<void>(() => {});
