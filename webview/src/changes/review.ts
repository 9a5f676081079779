import { type Problem, type Result, toProblem } from "@wavedeck/protocol";
import { atom } from "jotai";
import { perHostAndKey } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";
import { type Session, sessionOf } from "../session/session.ts";

/** A turn changes files in bursts, and each listing reads them all. */
const SETTLE_MS = 200;

/** One session's changes, and where the user is in reviewing them. */
export class Review {
  readonly openAtom = atom(false);
  readonly turnAtom = atom<string | undefined>(undefined);
  readonly pathAtom = atom<string | undefined>(undefined);
  /** Of the whole session. */
  readonly allAtom = atom<{ value?: Result<"changes/list">; problem?: Problem }>({});
  /** Moves whenever anything that was read about the changes may be out of date. */
  readonly revisionAtom = atom(0);
  private readonly countAtom = atom((get) => get(this.session.stateAtom)?.changeCount);
  private timer?: ReturnType<typeof setTimeout>;
  private reading?: AbortController;

  constructor(readonly session: Session) {}

  /** Returns the function that stops watching. */
  watch(): () => void {
    const watching = new AbortController();
    const refreshSoon = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.refresh(), SETTLE_MS);
    };
    const unsubscribe = store.sub(this.countAtom, refreshSoon);
    // The user may have edited the same files in another window.
    addEventListener("focus", refreshSoon, { signal: watching.signal });
    this.session.host.whenConnected(() => void this.refresh(), watching.signal);
    return () => {
      unsubscribe();
      watching.abort();
      clearTimeout(this.timer);
    };
  }

  async refresh(): Promise<void> {
    const { host, id: sessionId } = this.session;
    clearTimeout(this.timer);
    this.reading?.abort();
    this.reading = new AbortController();
    const { signal } = this.reading;
    store.set(this.revisionAtom, (revision) => revision + 1);
    const answer = await host.request("changes/list", { sessionId }, signal).then(
      (value) => ({ value }),
      (error: unknown) => ({ problem: toProblem(error) }),
    );
    if (!signal.aborted) store.set(this.allAtom, answer);
  }
}

export const reviewOf = perHostAndKey((host, id) => new Review(sessionOf(host, id)));
