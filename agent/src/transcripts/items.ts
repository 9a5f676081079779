import type { Item, ItemOf, ItemPage } from "@wavedeck/protocol";
import { blockId, type Entry, type EntryOf } from "./entries.ts";
import { entriesBackward } from "./read.ts";
import type { ToolCall } from "./reply.ts";

const PAGE_BYTES = 1024 * 1024;

/** No result after such an entry belongs to a call before it. */
export const opensRows = (type = ""): boolean =>
  ["user", "assistant", "shell", "invocation", "clear", "compaction"].includes(type);

/** The rows that an entry adds. A result adds none: it completes one. */
export function itemsOf(entry: Entry): Item[] {
  switch (entry.type) {
    case "user":
      return [{ type: "user", id: entry.id, at: entry.at, prompt: entry.prompt }];
    case "assistant":
      return entry.blocks.flatMap((block, index): Item[] => {
        const id = blockId(entry.id, index);
        if (block.type === "toolCall") return [callItem(id, block)];
        return block.text.trim() ? [{ type: block.type, id, text: block.text }] : [];
      });
    case "shell":
      return [{ type: "shell", id: entry.id, command: entry.command, status: "running", text: "" }];
    case "invocation":
      return [
        {
          type: "tool",
          id: blockId(entry.id, 0),
          name: "Skill",
          input: { skill: entry.skill, args: entry.args },
          status: "running",
          text: "",
        },
      ];
    case "step":
      return entry.entry.type === "assistant"
        ? itemsOf(entry.entry).map((item) => ({ ...item, parent: entry.parent }))
        : [];
    case "compaction": {
      const { id, summary, tokensBefore, tokensAfter } = entry;
      return [{ type: "compaction", id, text: summary, tokensBefore, tokensAfter }];
    }
    case "clear":
      return [{ type: "clear", id: entry.id }];
    case "hook":
    case "notice": {
      const { at: _, ...item } = entry;
      return [item];
    }
    case "memory": {
      const { id, saved, failure } = entry;
      return saved.length > 0 || failure ? [{ type: "memory", id, saved, failure }] : [];
    }
    default:
      return [];
  }
}

export function callItem(id: string, { name, arguments: json }: Pick<ToolCall, "name" | "arguments">): ItemOf<"tool"> {
  return { type: "tool", id, name, input: shownInput(json), status: "pending", text: "" };
}

function shownInput(json: string): Record<string, unknown> {
  try {
    const { content: _content, old_string: _old, new_string: _new, ...rest } = JSON.parse(json);
    return json.trimStart().startsWith("{") ? rest : {};
  } catch {
    return {};
  }
}

export function withResult(item: Item, { text, outcome: status, detail, images }: EntryOf<"result">): Item {
  if (item.type === "shell") return { ...item, status, text, exitCode: detail?.exitCode };
  return item.type === "tool" ? { ...item, status, text, detail, images } : item;
}

/** About `count` rows from before the byte offset `limit`. The cost does not depend on how much lies further back. */
export function readPage(path: string, limit: number, count: number, newest: boolean, floor = 0): ItemPage {
  const newestFirst: Item[] = [];
  const results = new Map<string, EntryOf<"result">>();
  let mayRun = newest;
  let pageStart: number | undefined;
  for (const { entry, start } of entriesBackward(path, limit)) {
    if (start < floor) break;
    if (pageStart !== undefined) return { data: newestFirst.reverse(), nextCursor: String(pageStart) };
    if (entry.type === "result") results.set(entry.id, entry);
    for (const item of itemsOf(entry).reverse()) {
      const result = results.get(item.id);
      // Only the newest calls can still be running; an older one lost its result to a damaged line.
      const lost = "status" in item && !mayRun;
      newestFirst.push(result ? withResult(item, result) : lost ? { ...item, status: "interrupted" } : item);
    }
    if (opensRows(entry.type)) {
      results.clear();
      mayRun = false;
    }
    // A page never ends between a call and its result.
    const full = newestFirst.length >= count || limit - start > PAGE_BYTES;
    if (full && results.size === 0 && newestFirst.length > 0) pageStart = start;
  }
  return { data: newestFirst.reverse(), nextCursor: null };
}
