import type { Usage } from "@wavedeck/protocol";
import type { Entry, SavedState } from "./entries.ts";

export const noUsage: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, estimated: false };

export const initialState: SavedState = {
  title: "",
  queue: [],
  todos: [],
  usage: noUsage,
  context: { tokens: 0, estimated: false },
  turnOpen: false,
};

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    estimated: a.estimated || b.estimated,
  };
}

export function nextState(state: SavedState, entry: Entry): SavedState {
  switch (entry.type) {
    case "state":
      return entry.state;
    case "user": {
      const { text, files, attachments } = entry.prompt;
      return opened(state, entry.id, text.trim() || (files?.[0] ?? attachments?.[0]?.name ?? ""));
    }
    case "shell":
      return opened(state, entry.id, `!${entry.command}`);
    case "assistant": {
      if (entry.stop === "broken") return state;
      const context = { tokens: entry.usage.input + entry.usage.output, estimated: entry.usage.estimated };
      return { ...state, context, usage: addUsage(state.usage, entry.usage) };
    }
    case "result":
      if (entry.usage) return { ...state, usage: addUsage(state.usage, entry.usage) };
      return entry.detail?.todos ? { ...state, todos: entry.detail.todos } : state;
    case "compaction":
      return {
        ...state,
        context: { tokens: entry.tokensAfter, estimated: true },
        usage: addUsage(state.usage, entry.usage),
      };
    case "memory":
    case "usage":
      return { ...state, usage: addUsage(state.usage, entry.usage) };
    case "step":
      return entry.entry.usage ? { ...state, usage: addUsage(state.usage, entry.entry.usage) } : state;
    case "changes":
    case "review":
      return { ...state, changeCount: (state.changeCount ?? 0) + 1 };
    case "clear":
      return { ...state, context: initialState.context, todos: [] };
    default:
      return state;
  }
}

export const titleOf = (text: string): string =>
  [...text.trim().slice(0, 1000).replace(/\s+/g, " ")].slice(0, 100).join("");

/** A message leaves the queue by the very write that puts it in the conversation, so a crash cannot lose it. */
function opened(state: SavedState, messageId: string, text: string): SavedState {
  const title = state.title || titleOf(text);
  return { ...state, title, redo: undefined, turnOpen: true, queue: state.queue.filter(({ id }) => id !== messageId) };
}
