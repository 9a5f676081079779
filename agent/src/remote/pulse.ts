import type { Writable } from "node:stream";

const BEAT_MS = 10_000;
const MOST_MISSED = 4;
const TICK_MS = 1000;
const SLEEP_MS = 30_000;

/**
 * Notices an end that is gone without a word, as after sleep. Each end sends an empty line between frames, which every
 * release skips. Beats are counted, not seconds, so that waking up is not taken for silence.
 */
export class Pulse implements Disposable {
  private missed = 0;
  private readonly timer: NodeJS.Timeout;

  constructor(output: Writable, onSilence: () => void) {
    this.timer = setInterval(() => (++this.missed > MOST_MISSED ? onSilence() : output.write("\r\n")), BEAT_MS).unref();
  }

  heard(): void {
    this.missed = 0;
  }

  [Symbol.dispose](): void {
    clearInterval(this.timer);
  }
}

/** Timers stand still while the machine sleeps, and the clock does not. */
export function onWake(listener: () => void): Disposable {
  let last = Date.now();
  return setInterval(() => {
    if (Date.now() - last > SLEEP_MS) listener();
    last = Date.now();
  }, TICK_MS).unref();
}
