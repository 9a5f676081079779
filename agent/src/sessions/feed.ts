import { isDeepStrictEqual } from "node:util";
import type { Item, ItemPage, SessionEvent, SessionState, Snapshot } from "@wavedeck/protocol";
import type { LiveRows } from "../engine/engine.ts";
import type { Entry } from "../transcripts/entries.ts";
import { itemsOf, withResult } from "../transcripts/items.ts";
import { type Deliver, Outbox } from "./outbox.ts";

/** A running command's row keeps only its latest output. */
const LIVE_OUTPUT = 64_000;

/** Turns what happens in a session into snapshots and events for its views. */
export class Feed implements LiveRows {
  private readonly live = new Map<string, Item>();
  private readonly outboxes = new Set<Outbox>();
  private readonly listeners: ((event: SessionEvent) => void)[] = [];
  private seq = 0;
  private published: Partial<SessionState> = {};

  constructor(
    private readonly state: () => SessionState,
    private readonly newestPage: () => ItemPage,
  ) {}

  get watched(): boolean {
    return this.outboxes.size > 0;
  }

  /** The snapshot is taken in the tick in which the events begin, so nothing falls between them. */
  attach(deliver: Deliver): { snapshot: Snapshot; detach(): void } {
    this.publish();
    const snapshot = this.snapshot();
    const outbox = new Outbox(deliver, () => this.snapshot());
    this.published = snapshot.state;
    this.outboxes.add(outbox);
    const detach = (): void => {
      outbox.close();
      this.outboxes.delete(outbox);
    };
    return { snapshot, detach };
  }

  /** For a program in this process, which takes each event as it happens. */
  listen(listener: (event: SessionEvent) => void): void {
    this.listeners.push(listener);
  }

  show(item: Item): void {
    this.live.set(item.id, item);
    this.emit({ type: "item", item });
  }

  append(id: string, text: string): void {
    const item = this.live.get(id);
    if (!text || !item || !("text" in item)) return;
    const whole = item.text + text;
    const trim = "status" in item && whole.length > 2 * LIVE_OUTPUT;
    this.live.set(id, { ...item, text: trim ? whole.slice(-LIVE_OUTPUT) : whole });
    this.emit({ type: "append", id, text });
  }

  remove(id: string): void {
    if (this.live.delete(id)) this.emit({ type: "remove", id });
  }

  recorded(entry: Entry): void {
    const inner = entry.type === "step" ? entry.entry : entry;
    const answered = inner.type === "result" && this.live.get(inner.id);
    for (const item of answered ? [withResult(answered, inner)] : itemsOf(entry)) {
      this.show(item);
      const awaitsResult = "status" in item && !answered;
      if (!awaitsResult) this.live.delete(item.id);
    }
  }

  /** Sends the fields of the state that changed. */
  publish(): void {
    if (!this.watched && this.listeners.length === 0) return;
    const state = this.state();
    const changed = Object.entries(state).filter(
      ([key, value]) => !isDeepStrictEqual(value, this.published[key as keyof SessionState]),
    );
    this.published = state;
    if (changed.length > 0) this.emit({ type: "state", patch: Object.fromEntries(changed) });
  }

  /** For changes that did not come as events: every view starts over from the transcript. */
  reset(): void {
    this.live.clear();
    this.seq++;
    for (const outbox of this.outboxes) outbox.startOver(this.seq);
  }

  private snapshot(): Snapshot {
    const { data, nextCursor } = this.newestPage();
    const rows = new Map([...data.map((item) => [item.id, item] as const), ...this.live]);
    return { seq: this.seq, state: this.state(), page: { data: [...rows.values()], nextCursor } };
  }

  private emit(event: SessionEvent): void {
    this.seq++;
    for (const outbox of this.outboxes) outbox.add(this.seq, event);
    for (const listener of this.listeners) listener(event);
  }
}
