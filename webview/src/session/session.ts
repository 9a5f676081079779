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
import { Reader } from "./reader.ts";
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
  readonly reader: Reader = new Reader(this);
  /** Settles when the latest attempt to attach has, either way. */
  attached: Promise<void> = Promise.resolve();

  private watchers = 0;
  private lingering?: ReturnType<typeof setTimeout>;
  private subscription?: AbortController;
  private seq = 0;
  private received: Batch[] = [];
  /** Set while a snapshot is on its way. Only its `seq` tells which of the batches received meanwhile it holds. */
  private attaching?: symbol;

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
      this.host.on(
        "session/removed",
        ({ sessionId }) => sessionId === this.id && this.detach(),
        this.subscription.signal,
      );
      this.host.whenConnected(() => this.attach(), this.subscription.signal);
    } else if (store.get(this.attachProblemAtom)) this.attach();
    return () => {
      if (--this.watchers === 0) this.lingering = setTimeout(() => this.detach(), LINGER_MS);
    };
  }

  /** Starts loading for a view that is about to open. */
  preload(): void {
    this.watch()();
  }

  attach(): void {
    const attempt = Symbol();
    this.attaching = attempt;
    this.received = [];
    store.set(this.attachProblemAtom, null);
    this.attached = this.host.request("session/attach", { sessionId: this.id }).then(
      (snapshot) => {
        if (this.attaching !== attempt) return;
        this.attaching = undefined;
        this.reset(snapshot);
        this.applyReceived();
      },
      (error: unknown) => {
        const problem = toProblem(error);
        if (this.attaching === attempt && problem.code !== "disconnected") store.set(this.attachProblemAtom, problem);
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

  private detach(): void {
    this.subscription?.abort();
    this.subscription = undefined;
    this.attaching = undefined;
    store.set(this.stateAtom, null);
    this.rows.showNewest({ data: [], nextCursor: null });
    // This fails only with the connection, which detaches everything anyway.
    this.host.request("session/detach", { sessionId: this.id }).catch(() => {});
  }

  private receive(batch: Batch): void {
    if (batch.sessionId !== this.id) return;
    this.received.push(batch);
    this.applyReceived();
  }

  private applyReceived(): void {
    if (this.attaching) return;
    for (const { seq, events } of this.received.splice(0)) {
      if (seq <= this.seq) continue;
      this.seq = seq;
      for (const event of events) this.apply(event);
    }
  }

  private apply(event: SessionEvent): void {
    const nested = store.get(this.rows.nestedAtom);
    if (event.type === "item") nested.take(event.item) || this.rows.put(event.item);
    else if (event.type === "append") (nested.holderOf(event.id) ?? this.rows).append(event.id, event.text);
    else if (event.type === "remove") (nested.holderOf(event.id) ?? this.rows).remove(event.id);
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
