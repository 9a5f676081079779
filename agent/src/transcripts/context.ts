import { blockId, type Entry, type EntryOf, type SavedState, stampNow } from "./entries.ts";
import { itemsOf } from "./items.ts";
import { entriesBackward } from "./read.ts";
import type { ToolCall } from "./reply.ts";

export type ContextEntry = EntryOf<"user" | "assistant" | "shell" | "invocation" | "result" | "note">;

/** What the model knows: the latest summary, and the entries that it does not replace. */
export interface Context {
  compaction?: EntryOf<"compaction">;
  entries: ContextEntry[];
}

/** Several times the largest context window. */
const MOST_BYTES = 64 * 1024 * 1024;

const isContext = (entry: Entry): entry is ContextEntry =>
  ["user", "assistant", "shell", "invocation", "result", "note"].includes(entry.type);

export function readContext(path: string, limit: number): Context {
  const context: Context = { entries: [] };
  let [wanted, bytes] = [Infinity, 0];
  for (const { entry, start, end } of entriesBackward(path, limit)) {
    if (entry.type === "clear" || wanted === 0) break;
    if (entry.type === "compaction" && !context.compaction) {
      context.compaction = entry;
      wanted = entry.kept;
    } else if (isContext(entry)) {
      context.entries.push(entry);
      wanted--;
      bytes += end - start;
    }
    if (bytes > MOST_BYTES) break;
  }
  context.entries.reverse();
  return context;
}

/** Keeps a context the same as `readContext` would find it after this entry. */
export function extendContext(context: Context, entry: Entry): void {
  if (isContext(entry)) context.entries.push(entry);
  if (entry.type === "clear") Object.assign(context, { compaction: undefined, entries: [] });
  if (entry.type === "compaction") {
    Object.assign(context, { compaction: entry, entries: context.entries.slice(context.entries.length - entry.kept) });
  }
}

/** The rows of the last reply or shell command that have no result yet. */
function unanswered({ entries }: Context): string[] {
  const start = entries.findLastIndex((entry) => entry.type !== "result");
  const last = entries[start];
  const answered = new Set(entries.slice(start + 1).map(({ id }) => id));
  const calls = last ? itemsOf(last).flatMap((item) => ("status" in item ? item.id : [])) : [];
  return calls.filter((id) => !answered.has(id));
}

/** Gives every call that has no result one with this text. */
export function interruptions(context: Context, { begunCalls = [] }: SavedState, text: string): Entry[] {
  const interrupt = (id: string): Entry => ({ type: "result", ...stampNow(id), outcome: "interrupted", text });
  const unwritten = begunCalls.filter((call) => !context.entries.some(({ id }) => id === call.id));
  return [
    ...unanswered(context).map(interrupt),
    ...unwritten.flatMap((call) => [call, interrupt(blockId(call.id, 0))]),
  ];
}

export interface Call {
  /** Of its row. The provider's own id may repeat. */
  id: string;
  block: ToolCall;
}

export function callsOf(reply: EntryOf<"assistant">): Call[] {
  return reply.blocks.flatMap((block, index) =>
    block.type === "toolCall" ? [{ id: blockId(reply.id, index), block }] : [],
  );
}
