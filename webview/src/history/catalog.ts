import {
  type HistoryRef,
  type HistorySession,
  type Payload,
  type Problem,
  type SourceReport,
  toProblem,
} from "@wavedeck/protocol";
import { atom } from "jotai";
import { type Host, perHost } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";

type Change = Payload<"history/changed">;

export const keyOf = ({ source, id }: HistoryRef): string => `${source} ${id}`;

const REDRAW_MS = 100;

/** This view's copy of a machine's conversations. It stays when the view is left, so that coming back is instant. */
class Catalog {
  /** Newest first. */
  readonly sessionsAtom = atom<HistorySession[]>([]);
  /** Null until the first scan has ended. */
  readonly reportsAtom = atom<SourceReport[] | null>(null);
  readonly progressAtom = atom<Change["progress"]>();
  readonly problemAtom = atom<Problem | null>(null);
  private readonly byKey = new Map<string, HistorySession>();
  /** What an earlier watch brought, and this one has not yet. */
  private unconfirmed = new Set<string>();
  private redraw?: ReturnType<typeof setTimeout>;

  constructor(private readonly host: Host) {}

  /** Returns the function that stops watching. */
  watch(): () => void {
    const subscription = new AbortController();
    this.host.on("history/changed", (change) => this.apply(change), subscription.signal);
    this.host.on("history/interrupted", () => this.scan(), subscription.signal);
    this.host.whenConnected(() => this.scan(), subscription.signal);
    return () => {
      subscription.abort();
      // This fails only with the connection, which ends the watch anyway.
      this.host.request("history/unwatch", {}).catch(() => {});
    };
  }

  scan(): void {
    this.unconfirmed = new Set(this.byKey.keys());
    store.set(this.problemAtom, null);
    this.host.request("history/watch", {}).catch((error: unknown) => store.set(this.problemAtom, toProblem(error)));
  }

  private apply({ sessions, removed, progress, reports }: Change): void {
    for (const session of sessions) {
      this.byKey.set(keyOf(session), session);
      this.unconfirmed.delete(keyOf(session));
    }
    if (progress) store.set(this.progressAtom, progress);
    if (!reports) {
      this.redraw ??= setTimeout(() => this.publish(), REDRAW_MS);
      return;
    }
    for (const key of [...removed.map(keyOf), ...this.unconfirmed]) this.byKey.delete(key);
    this.unconfirmed.clear();
    this.publish();
    store.set(this.reportsAtom, reports);
    store.set(this.progressAtom, undefined);
  }

  private publish(): void {
    clearTimeout(this.redraw);
    this.redraw = undefined;
    store.set(
      this.sessionsAtom,
      [...this.byKey.values()].sort((a, b) => b.updatedAt - a.updatedAt),
    );
  }
}

export const catalogOf = perHost((host) => new Catalog(host));
