import {
  type Method,
  type Params,
  type Payload,
  type Problem,
  type Result,
  type SessionEvent,
  type SessionState,
  type Snapshot,
  toProblem,
} from "@wavedeck/protocol";
import { atom } from "jotai";
import { type Host, perHostAndKey } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";
import { Rows } from "./rows.ts";

type Batch = Payload<"session/events">;
type SessionMethod = { [M in Method]: Params<M> extends { sessionId: string } ? M : never }[Method];

/** A session stays attached for a while after its last view closes, so that coming back is instant. */
const LINGER_MS = 30_000;

/** This view's copy of a session, kept current for as long as someone watches it. */
export class Session {
  /** Null until the first snapshot. */
  readonly stateAtom = atom<SessionState | null>(null);
  readonly attachProblemAtom = atom<Problem | null>(null);
  /** Why the user's last action failed. */
  readonly actionProblemAtom = atom<Problem | null>(null);
  readonly rows = new Rows();
  /** Settles when the latest attempt to attach has, either way. */
  attached: Promise<void> = Promise.resolve();

  private watchers = 0;
  private lingering?: ReturnType<typeof setTimeout>;
  private subscription?: AbortController;
  private seq = 0;
  /** Set while a snapshot is on its way: what arrives meanwhile may or may not be part of it. */
  private early?: Batch[];
  private loadingOlder = false;

  constructor(
    readonly host: Host,
    readonly id: string,
  ) {}

  /** Returns the function that stops watching. */
  watch(): () => void {
    this.watchers++;
    clearTimeout(this.lingering);
    if (!this.subscription) {
      this.subscription = new AbortController();
      this.host.on("session/events", (batch) => this.receive(batch), this.subscription.signal);
      this.host.whenConnected(() => this.attach(), this.subscription.signal);
    } else if (store.get(this.attachProblemAtom)) this.attach();
    return () => {
      if (--this.watchers === 0) this.lingering = setTimeout(() => this.detach(), LINGER_MS);
    };
  }

  attach(): void {
    const early: Batch[] = [];
    this.early = early;
    store.set(this.attachProblemAtom, null);
    this.attached = this.host.request("session/attach", { sessionId: this.id }).then(
      (snapshot) => {
        if (this.early !== early) return;
        this.early = undefined;
        this.reset(snapshot);
        for (const batch of early) this.receive(batch);
      },
      (error: unknown) => {
        if (this.early !== early) return;
        this.early = undefined;
        const problem = toProblem(error);
        if (problem.code !== "disconnected") store.set(this.attachProblemAtom, problem);
      },
    );
  }

  /** Never rejects: a failure is shown in the chat, and the result is then undefined. */
  async act<M extends SessionMethod>(method: M, params: Omit<Params<M>, "sessionId">): Promise<Result<M> | undefined> {
    store.set(this.actionProblemAtom, null);
    try {
      return await this.host.request(method, { ...params, sessionId: this.id } as Params<M>);
    } catch (error) {
      store.set(this.actionProblemAtom, toProblem(error));
      return undefined;
    }
  }

  async loadOlder(): Promise<void> {
    const cursor = store.get(this.rows.cursorAtom);
    if (cursor === null || this.loadingOlder || !this.host.connected) return;
    this.loadingOlder = true;
    const page = await this.act("session/items", { cursor });
    this.loadingOlder = false;
    if (page && cursor === store.get(this.rows.cursorAtom)) this.rows.prepend(page);
  }

  private detach(): void {
    this.subscription?.abort();
    this.subscription = undefined;
    this.early = undefined;
    store.set(this.stateAtom, null);
    this.rows.showNewest({ data: [], nextCursor: null });
    // This fails only with the connection, which detaches everything anyway.
    this.host.request("session/detach", { sessionId: this.id }).catch(() => {});
  }

  private receive(batch: Batch): void {
    if (batch.sessionId !== this.id) return;
    if (this.early) this.early.push(batch);
    else if (batch.seq > this.seq) {
      this.seq = batch.seq;
      for (const event of batch.events) this.apply(event);
    }
  }

  private apply(event: SessionEvent): void {
    if (event.type === "item") this.rows.put(event.item);
    else if (event.type === "append") this.rows.append(event.id, event.text);
    else if (event.type === "remove") this.rows.remove(event.id);
    else if (event.type === "reset") this.reset(event.snapshot);
    else store.set(this.stateAtom, (state) => state && { ...state, ...event.patch });
  }

  private reset({ seq, state, page }: Snapshot): void {
    this.seq = seq;
    this.rows.showNewest(page);
    store.set(this.stateAtom, state);
    store.set(this.actionProblemAtom, null);
  }
}

export const sessionOf = perHostAndKey((host, id) => new Session(host, id));

export function isBusy(state: SessionState | null): boolean {
  return state?.activity === "working" || state?.activity === "compacting";
}
