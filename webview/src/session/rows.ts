import type { Item, ItemPage } from "@wavedeck/protocol";
import { atom, type PrimitiveAtom } from "jotai";
import { store } from "../rpc/store.ts";

/** How far the user has unfolded a row; undefined while they have not touched it. `found` draws all of it. */
export type Fold = "closed" | "open" | "whole" | "found" | undefined;

/** The fold lives here and not in a component, which the virtual list drops when it scrolls out of view. */
export interface Row {
  id: string;
  itemAtom: PrimitiveAtom<Item>;
  foldAtom: PrimitiveAtom<Fold>;
}

/** A command can print without end, and its result replaces the live output anyway. */
export const LIVE_OUTPUT_TAIL = 16_000;

/** What subagents and skills do, by the row that it is nested under. */
class NestedRows {
  private readonly byParent = new Map<string, Rows>();
  private readonly holders = new Map<string, Rows>();

  constructor(readonly revision: number) {}

  under(parent: string): Rows {
    const rows = this.byParent.get(parent) ?? new Rows();
    this.byParent.set(parent, rows);
    return rows;
  }

  holderOf(id: string): Rows | undefined {
    return this.holders.get(id);
  }

  /** False for a row of the conversation itself. */
  take(item: Item): boolean {
    if (!("parent" in item) || !item.parent) return false;
    this.holders.set(item.id, this.under(item.parent));
    this.under(item.parent).put(item);
    return true;
  }
}

/** The loaded part of a conversation: a list that changes only when rows come or go, and an atom for each row. */
export class Rows {
  readonly listAtom = atom<Row[]>([]);
  /** Leads to the page before the first row; null at the start of the conversation. */
  readonly cursorAtom = atom<string | null>(null);
  /** Leads to the page after the last row; null at the end of the conversation. */
  readonly newerCursorAtom = atom<string | null>(null);
  /** A new one after each snapshot, as steps may have ended unseen. */
  readonly nestedAtom = atom(new NestedRows(0));
  private byId = new Map<string, Row>();

  get(id: string): Row | undefined {
    return this.byId.get(id);
  }

  /** Older rows stay if the newest page joins up with them, so that a reconnection does not move the reader. */
  showNewest(page: ItemPage): void {
    const nested = new NestedRows(store.get(this.nestedAtom).revision + 1);
    const data = page.data.filter((item) => !nested.take(item));
    store.set(this.nestedAtom, nested);
    const loaded = store.get(this.listAtom);
    const joint = loaded.findIndex((row) => row.id === data[0]?.id);
    const older = joint > 0 && page.nextCursor !== null ? loaded.slice(0, joint) : [];
    const list = [...older, ...data.map((item) => this.write(item))];
    this.byId = new Map(list.map((row) => [row.id, row]));
    store.set(this.listAtom, list);
    if (older.length === 0) store.set(this.cursorAtom, page.nextCursor);
  }

  prepend(page: ItemPage): void {
    const older = page.data.filter((item) => !this.byId.has(item.id)).map((item) => this.write(item));
    store.set(this.listAtom, (list) => [...older, ...list]);
    store.set(this.cursorAtom, page.nextCursor);
  }

  extend(items: Item[], newerCursor: string | null): void {
    const newer = items.filter((item) => !this.byId.has(item.id)).map((item) => this.write(item));
    store.set(this.listAtom, (list) => [...list, ...newer]);
    store.set(this.newerCursorAtom, newerCursor);
  }

  /** Takes over an earlier stretch, folds and all. False while a gap lies between the two. */
  joinAfter(past: Rows): boolean {
    const earlier = store.get(past.listAtom);
    const joint = earlier.findIndex(({ id }) => this.byId.has(id));
    if (joint < 0 && store.get(past.newerCursorAtom) !== null) return false;
    if (joint === 0) return true;
    const older = joint < 0 ? earlier : earlier.slice(0, joint);
    for (const row of older) this.byId.set(row.id, row);
    store.set(this.listAtom, (list) => [...older, ...list]);
    store.set(this.cursorAtom, store.get(past.cursorAtom));
    return true;
  }

  /** Puts stored rows first. What has come as events meanwhile is newer, and stays. */
  fill(stored: Item[]): void {
    const rows = stored.map((item) => this.byId.get(item.id) ?? this.write(item));
    store.set(this.listAtom, (list) => [...new Set([...rows, ...list])]);
  }

  put(item: Item): void {
    const isNew = !this.byId.has(item.id);
    const row = this.write(item);
    if (isNew) store.set(this.listAtom, (list) => [...list, row]);
  }

  append(id: string, more: string): void {
    const row = this.byId.get(id);
    if (!row) return;
    store.set(row.itemAtom, (item) => {
      if (!("text" in item)) return item;
      const isOutput = item.type === "tool" || item.type === "shell";
      return { ...item, text: isOutput ? (item.text + more).slice(-LIVE_OUTPUT_TAIL) : item.text + more };
    });
  }

  remove(id: string): void {
    if (this.byId.delete(id)) store.set(this.listAtom, (list) => list.filter((row) => row.id !== id));
  }

  private write(item: Item): Row {
    const known = this.byId.get(item.id);
    if (known) store.set(known.itemAtom, item);
    const row = known ?? { id: item.id, itemAtom: atom(item), foldAtom: atom<Fold>() };
    this.byId.set(item.id, row);
    return row;
  }
}
