import { endOf } from "../clip.ts";

const INTERVAL_MS = 100;
const LONGEST_UPDATE = 8000;
const LONGEST_TOTAL = 500_000;

/** Passes output on at a pace and in an amount that a view can take. */
export class LiveOutput {
  private readonly show: (text: string) => void;
  private pending = "";
  private shown = 0;
  private timer?: NodeJS.Timeout;

  constructor(show: (text: string) => void) {
    this.show = show;
  }

  push(text: string): void {
    if (this.shown > LONGEST_TOTAL) return;
    this.pending += text;
    if (this.pending.length > LONGEST_UPDATE) this.pending = `\n…\n${endOf(this.pending, LONGEST_UPDATE)}`;
    this.timer ??= setTimeout(() => this.flush(), INTERVAL_MS);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.pending) return;
    this.shown += this.pending.length;
    this.show(this.shown > LONGEST_TOTAL ? `${this.pending}\n…\n` : this.pending);
    this.pending = "";
  }
}
