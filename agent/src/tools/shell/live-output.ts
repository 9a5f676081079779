import { endOf, endOfBoth } from "../clip.ts";

const INTERVAL_MS = 100;
const LONGEST_UPDATE = 8000;

/** Passes output on at a pace and in an amount that a view can take. */
export class LiveOutput {
  private readonly show: (text: string) => void;
  private pending = "";
  private timer?: NodeJS.Timeout;

  constructor(show: (text: string) => void) {
    this.show = show;
  }

  push(text: string): void {
    // One more character than is shown tells that some were dropped.
    this.pending = endOfBoth(this.pending, text, LONGEST_UPDATE + 1);
    this.timer ??= setTimeout(() => this.flush(), INTERVAL_MS);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.pending) return;
    this.show(this.pending.length > LONGEST_UPDATE ? `\n…\n${endOf(this.pending, LONGEST_UPDATE)}` : this.pending);
    this.pending = "";
  }
}
