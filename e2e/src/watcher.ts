import { randomUUID } from "node:crypto";
import type { Client, Item, Params, Prompt, SessionEvent, SessionState, Snapshot } from "@wavedeck/protocol";

const watchersOf = new WeakMap<Client, Map<string, Watcher>>();

/** A view with no screen: it attaches to a session and keeps its rows and state from the events. */
export class Watcher {
  items: Item[] = [];
  state!: SessionState;
  private snapshotIds: string[] = [];
  private readonly waiting = new Set<() => void>();

  private constructor(
    readonly client: Client,
    readonly sessionId: string,
  ) {}

  static async create(client: Client, params: Params<"session/create">): Promise<Watcher> {
    return Watcher.attach(client, (await client.request("session/create", params)).sessionId);
  }

  static async attach(client: Client, sessionId: string): Promise<Watcher> {
    const watcher = new Watcher(client, sessionId);
    const watchers = watchersOf.get(client) ?? new Map<string, Watcher>();
    watchersOf.set(client, watchers.set(sessionId, watcher));
    client.on("session/events", (batch) => watchers.get(batch.sessionId)?.apply(batch.events));
    watcher.reset(await client.request("session/attach", { sessionId }));
    return watcher;
  }

  send(prompt: string | Prompt, options: { id?: string; steer?: boolean } = {}): Promise<void> {
    const { client, sessionId } = this;
    return client.request("session/send", {
      sessionId,
      prompt: typeof prompt === "string" ? { text: prompt } : prompt,
      ...options,
    });
  }

  /** Sends a message and waits until the session has been busy and is idle again. */
  async turn(prompt: string | Prompt): Promise<void> {
    const id = randomUUID();
    // A fresh snapshot can stand in for the events of the whole turn.
    const busy = this.until(() => this.state.activity === "working" || this.snapshotIds.includes(id));
    const idle = busy.then(() => this.idle());
    await this.send(prompt, { id });
    await idle;
  }

  idle(): Promise<true> {
    return this.until(() => this.state.activity === "idle");
  }

  /** Resolves to the first truthy value, checking after every event. */
  until<T>(check: () => T | false | undefined | null): Promise<T> {
    return new Promise((resolve) => {
      const attempt = (): void => {
        const value = check();
        if (!value) return;
        this.waiting.delete(attempt);
        resolve(value);
      };
      this.waiting.add(attempt);
      attempt();
    });
  }

  private reset({ state, page }: Snapshot): void {
    this.state = state;
    this.items = page.data;
    this.snapshotIds = page.data.map(({ id }) => id);
  }

  private apply(events: SessionEvent[]): void {
    for (const event of events) {
      if (event.type === "reset") this.reset(event.snapshot);
      else if (event.type === "state") this.state = { ...this.state, ...event.patch };
      else this.applyToRows(event);
      for (const attempt of this.waiting) attempt();
    }
  }

  private applyToRows(event: Extract<SessionEvent, { type: "item" | "append" | "remove" }>): void {
    const index = this.items.findLastIndex(({ id }) => id === (event.type === "item" ? event.item.id : event.id));
    const row = this.items[index];
    if (event.type === "item") this.items[row ? index : this.items.length] = event.item;
    if (event.type === "append" && row && "text" in row) row.text += event.text;
    if (event.type === "remove" && row) this.items.splice(index, 1);
  }
}
