import { endOf } from "../clip.ts";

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
    this.pending += text;
    if (this.pending.length > LONGEST_UPDATE) this.pending = `\n…\n${endOf(this.pending, LONGEST_UPDATE)}`;
    this.timer ??= setTimeout(() => this.flush(), INTERVAL_MS);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.pending) return;
    this.show(this.pending);
    this.pending = "";
  }
}
