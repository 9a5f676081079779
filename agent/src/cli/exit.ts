import { constants } from "node:os";

export const FAILED = 1;
export const USAGE = 2;

/** Exits once the output has left, without waiting for idle sockets. */
export async function exit(code: number): Promise<never> {
  const pending = [process.stdout, process.stderr].filter((stream) => stream.writableLength > 0);
  await Promise.all(pending.map((stream) => new Promise((resolve) => stream.write("", resolve))));
  process.exit(code);
}

/** One fault must not end every session in the process. Transcripts are safe either way. */
export function surviveFaults(): void {
  process.stderr.on("error", () => {});
  process.on("uncaughtException", (error) => console.error("wavedeck: an internal error, please report it:", error));
}

/** Resolves to the exit code for the first signal that asks us to end. A second one ends us at once. */
export function endRequested(): Promise<number> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      process.once(signal, () => resolve(128 + constants.signals[signal]));
    }
  });
}
