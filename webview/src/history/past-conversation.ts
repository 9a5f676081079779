import { type HistoryDetail, type HistoryRef, type Problem, toProblem } from "@wavedeck/protocol";
import { atom } from "jotai";
import type { Host } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";
import { Rows } from "../session/rows.ts";

/** A conversation on disk, in the shape that the chat's list draws. */
export class PastConversation {
  readonly rows = new Rows();
  /** Set once the newest rows are there too. */
  readonly detailAtom = atom<HistoryDetail>();
  readonly problemAtom = atom<Problem | null>(null);
  private older?: Promise<void>;

  constructor(
    readonly host: Host,
    private readonly ref: HistoryRef,
  ) {}

  /** Returns the function that calls it off. */
  load(): () => void {
    const { host, ref } = this;
    const stale = new AbortController();
    Promise.all([
      host.request("history/detail", ref, stale.signal),
      host.request("history/items", ref, stale.signal),
    ]).then(
      ([detail, page]) => {
        if (stale.signal.aborted) return;
        this.rows.showNewest(page);
        store.set(this.problemAtom, null);
        store.set(this.detailAtom, detail);
      },
      (error: unknown) => stale.signal.aborted || store.set(this.problemAtom, toProblem(error)),
    );
    return () => stale.abort();
  }

  loadOlder(): Promise<void> {
    const cursor = store.get(this.rows.cursorAtom);
    if (cursor === null) return Promise.resolve();
    this.older ??= this.host
      .request("history/items", { ...this.ref, cursor })
      .then(
        (page) => this.rows.prepend(page),
        (error: unknown) => store.set(this.problemAtom, toProblem(error)),
      )
      .finally(() => {
        this.older = undefined;
      });
    return this.older;
  }

  /** Loads older pages until `find` finds its row. */
  async loadUntil(find: () => string | undefined): Promise<string | undefined> {
    while (!find() && store.get(this.rows.cursorAtom) !== null && !store.get(this.problemAtom)) await this.loadOlder();
    return find();
  }
}
