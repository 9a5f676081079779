import type { SessionEvent, Snapshot } from "@wavedeck/protocol";

/** Resolves when the view has taken the batch. */
export type Deliver = (seq: number, events: SessionEvent[]) => void | Promise<void>;

const BATCH_INTERVAL_MS = 60;

/** A view that is this far behind gets a fresh snapshot instead of the backlog. */
const MOST_EVENTS = 2000;
const MOST_TEXT = 2_000_000;

/** One view's pending events. Adding never waits, however slowly the view reads. */
export class Outbox {
  private events: SessionEvent[] = [];
  private textLength = 0;
  private seq = 0;
  private stale = false;
  private sending = false;
  private lastSent = -Infinity;

  constructor(
    private readonly deliver: Deliver,
    private readonly snapshot: () => Snapshot,
  ) {}

  add(seq: number, event: SessionEvent): void {
    this.seq = seq;
    if (this.stale) return;
    const last = this.events.at(-1);
    if (event.type === "append") this.textLength += event.text.length;
    if (event.type === "append" && last?.type === "append" && last.id === event.id) last.text += event.text;
    else this.events.push({ ...event });
    if (this.events.length > MOST_EVENTS || this.textLength > MOST_TEXT) this.startOver(seq);
    this.schedule();
  }

  startOver(seq: number): void {
    this.seq = seq;
    this.stale = true;
    this.events = [];
    this.schedule();
  }

  close(): void {
    this.stale = false;
    this.events = [];
  }

  private schedule(): void {
    if (this.sending || (!this.stale && this.events.length === 0)) return;
    this.sending = true;
    setTimeout(() => void this.send(), Math.max(0, this.lastSent + BATCH_INTERVAL_MS - performance.now()));
  }

  private async send(): Promise<void> {
    const { stale, events, seq } = this;
    this.close();
    this.textLength = 0;
    this.lastSent = performance.now();
    try {
      if (stale) await this.deliver(seq, [{ type: "reset", snapshot: this.snapshot() }]);
      else if (events.length > 0) await this.deliver(seq, events);
    } catch {
      // The view or the file is gone. Attaching again says which.
    }
    this.sending = false;
    this.schedule();
  }
}
