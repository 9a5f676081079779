import type { Writable } from "node:stream";

const BEAT_MS = 10_000;
const MOST_MISSED = 4;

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
