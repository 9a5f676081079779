import type { Result } from "@wavedeck/protocol";
import { atom, type PrimitiveAtom } from "jotai";
import { store } from "../rpc/store.ts";
import { type Row, Rows } from "./rows.ts";
import type { Session } from "./session.ts";

type Paging = "session/items" | "session/newer";

/**
 * Which stretch of a conversation the user reads. One that lies far back is a list of its own, which no event
 * touches, until paging brings it up to the live rows and it becomes their beginning.
 */
export class Reader {
  readonly shownAtom: PrimitiveAtom<Rows>;
  private readonly loading = new Set<string>();
  private jump?: symbol;

  constructor(private readonly session: Pick<Session, "rows" | "host" | "act">) {
    this.shownAtom = atom(session.rows);
  }

  /** Loads a row, however far back. Undefined if that fails, or if the reader has been sent elsewhere meanwhile. */
  async show(itemId: string): Promise<Row | undefined> {
    const jump = Symbol();
    this.jump = jump;
    const loaded = [store.get(this.shownAtom), this.session.rows].find((rows) => rows.get(itemId));
    if (loaded) store.set(this.shownAtom, loaded);
    else {
      const page = await this.session.act("session/around", { itemId });
      if (!page || this.jump !== jump) return undefined;
      const past = new Rows();
      past.prepend(page);
      store.set(past.newerCursorAtom, page.newerCursor);
      this.showPast(past);
    }
    return store.get(this.shownAtom).get(itemId);
  }

  /** Calls off a jump whose rows are still on their way. */
  stay(): void {
    this.jump = undefined;
  }

  showLatest(): void {
    this.stay();
    store.set(this.shownAtom, this.session.rows);
  }

  async loadOlder(): Promise<void> {
    const rows = store.get(this.shownAtom);
    const cursor = store.get(rows.cursorAtom);
    const page = await this.page("session/items", cursor);
    if (page && cursor === store.get(rows.cursorAtom)) rows.prepend(page);
  }

  async loadNewer(): Promise<void> {
    const past = store.get(this.shownAtom);
    const cursor = store.get(past.newerCursorAtom);
    const page = await this.page("session/newer", cursor);
    if (!page || past !== store.get(this.shownAtom)) return;
    past.extend(page.data, page.newerCursor);
    this.showPast(past);
  }

  private showPast(past: Rows): void {
    const live = this.session.rows;
    store.set(this.shownAtom, live.joinAfter(past) ? live : past);
  }

  /** Scrolling asks for the same page many times over. */
  private async page<M extends Paging>(method: M, cursor: string | null): Promise<Result<M> | undefined> {
    const key = `${method} ${cursor}`;
    if (cursor === null || this.loading.has(key) || !this.session.host.connected) return undefined;
    this.loading.add(key);
    const page = await this.session.act<Paging>(method, { cursor });
    this.loading.delete(key);
    return page as Result<M> | undefined;
  }
}
