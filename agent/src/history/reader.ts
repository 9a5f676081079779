import { type HistoryRef, type Item, type ItemPage, ProblemError } from "@wavedeck/protocol";
import { storageError } from "../system/files.ts";
import type { Catalog, Entry } from "./catalog.ts";
import { hideKeys } from "./known-keys.ts";
import type { Conversation } from "./source.ts";
import { asShown } from "./tools.ts";

const PAGE_ROWS = 2000;
const PAGE_LENGTH = 1_000_000;
const LONGEST_MESSAGE = 500_000;

export type Opened = Entry & Conversation;

export function readEntry(entry: Entry): Opened {
  try {
    const { items, summary, partial } = entry.stored.read();
    return { ...entry, items, summary, partial };
  } catch (error) {
    throw storageError("read", entry.stored.path, error);
  }
}

/** Keeps the conversation that was read last, since a view asks for its details and then for page after page. */
export class Reader {
  private last?: Opened;

  constructor(private readonly catalog: Catalog) {}

  async open(ref: HistoryRef): Promise<Opened> {
    const entry = await this.catalog.find(ref);
    const same = (["path", "row", "stamp"] as const).every((key) => this.last?.stored[key] === entry.stored[key]);
    if (!same || !this.last) this.last = readEntry(entry);
    return this.last;
  }

  async page(ref: HistoryRef, cursor: string | undefined): Promise<ItemPage> {
    if (cursor !== undefined && !/^\d+$/.test(cursor)) {
      throw new ProblemError("invalid", "The cursor does not belong to this conversation.");
    }
    const { source, id } = this.last?.session ?? {};
    const { items } = this.last && source === ref.source && id === ref.id && cursor ? this.last : await this.open(ref);
    const data: Item[] = [];
    let start = Math.min(Number(cursor ?? Infinity), items.length);
    for (let length = 0; start > 0 && data.length < PAGE_ROWS && length < PAGE_LENGTH; start--) {
      const json = JSON.stringify(asShown(items[start - 1] as Item), forView);
      length += json.length;
      data.push(JSON.parse(json));
    }
    return { data: data.reverse(), nextCursor: start > 0 ? String(start) : null };
  }
}

/** A pasted file can be larger than a message on the wire may be. */
function forView(_: string, value: unknown): unknown {
  if (typeof value !== "string") return value;
  const text = hideKeys(value);
  return text.length > LONGEST_MESSAGE ? `${text.slice(0, LONGEST_MESSAGE)}\n[…]` : text;
}
