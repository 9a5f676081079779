import { setTimeout as sleep } from "node:timers/promises";

const SECTION = `## Retry policy

The client retries **idempotent** requests, and gives up after \`maxAttempts\`. See [the notes](https://example.com/notes) for why the wait doubles each time.

- The first wait is 200 ms
- A \`Retry-After\` header wins

\`\`\`ts
export async function retry<T>(task: () => Promise<T>, attempts = 3): Promise<T> {
  try {
    return await task();
  } catch (error) {
    if (attempts === 1) throw error;
    return retry(task, attempts - 1);
  }
}
\`\`\`

`;

export const markdown = (length: number): string => SECTION.repeat(Math.ceil(length / SECTION.length));

export const DELTA_LENGTH = 5;

/** Markdown with code, in pieces that are 1 ms apart. */
export async function* longReply(deltas: number): AsyncGenerator<string> {
  const text = markdown(deltas * DELTA_LENGTH);
  for (let start = 0; start < text.length; start += DELTA_LENGTH)
    yield await sleep(1, text.slice(start, start + DELTA_LENGTH));
}
