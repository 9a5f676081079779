import { type Context, extendContext } from "../../transcripts/context.ts";
import { type Entry, stampNow } from "../../transcripts/entries.ts";
import type { Turn } from "../engine.ts";

/** The same turn with some of its parts replaced. */
export function amend(turn: Turn, parts: Partial<Turn>): Turn {
  return Object.create(turn, Object.getOwnPropertyDescriptors(parts));
}

/**
 * Work that happens under one row. It has a context of its own, and shares the rest: Stop, approvals, and the record
 * of changed files.
 */
export function nestedTurn(turn: Turn, parent: string): Turn {
  const context: Context = { entries: [] };
  const record = async (entry: Entry): Promise<void> => {
    if (entry.type === "assistant" || entry.type === "result" || entry.type === "compaction") {
      await turn.record({ type: "step", ...stampNow(), parent, entry });
    } else if (entry.type !== "user" && entry.type !== "note") await turn.record(entry);
    extendContext(context, entry);
  };
  return amend(turn, {
    context,
    record,
    rows: {
      show: (item) =>
        turn.rows.show(
          item.type === "tool" || item.type === "text" || item.type === "reasoning" ? { parent, ...item } : item,
        ),
      append: (id, text) => turn.rows.append(id, text),
      remove: (id) => turn.rows.remove(id),
    },
    policy: () => turn.policy(),
    report: ({ retry }) => retry === undefined || turn.report({ retry }),
    // The user speaks to the main conversation, which reads it once this work is done.
    hasSteering: () => false,
    takeSteering: async () => {},
  });
}
