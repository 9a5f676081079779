/** Small histories in the shapes that the programs write. */
export const jsonl = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export const at = (minute) => new Date(Date.UTC(2026, 4, 1, 9, minute)).toISOString();

/** Each record hangs off the one before, unless it names its parent. A string is a prompt or a reply, in turn. */
export function claudeLog(cwd, ...records) {
  let parentUuid = null;
  let said = 0;
  return jsonl(
    ...records.map((each, place) => {
      const record = typeof each === "string" ? claude[said++ % 2 ? "assistant" : "user"](each) : each;
      if (!["user", "assistant", "system", "attachment"].includes(record.type)) return record;
      const line = { parentUuid, isSidechain: false, ...record, cwd: record.cwd ?? cwd, gitBranch: "main" };
      parentUuid = record.uuid ?? `u${place}`;
      return { ...line, uuid: parentUuid, sessionId: "s", timestamp: record.timestamp ?? at(place) };
    }),
  );
}

export const claude = {
  user: (content, more = {}) => ({ type: "user", message: { role: "user", content }, ...more }),
  assistant: (content, more = {}, id = undefined) => ({
    message: {
      id,
      role: "assistant",
      content: typeof content === "string" ? [{ type: "text", text: content }] : content,
    },
    type: "assistant",
    ...more,
  }),
  call: (id, name, input, more = {}, reply = id) =>
    claude.assistant([{ type: "tool_use", id, name, input }], more, reply),
  result: (id, content, more = {}) => claude.user([{ tool_use_id: id, type: "tool_result", content }], more),
};

export const claudePath = (id) => `.claude/projects/-work/${id}.jsonl`;

export const codex = {
  event: (payload) => ({ type: "event_msg", payload }),
  item: (item) => codex.event({ type: "item_completed", item }),
  user: (text) => codex.item({ type: "UserMessage", content: [{ type: "text", text }] }),
  assistant: (text) => codex.item({ type: "AgentMessage", content: [{ type: "Text", text }] }),
  response: (payload) => ({ type: "response_item", payload }),
};

export function codexLog(header, ...records) {
  const first = header.history_base?.end_ordinal_exclusive ?? 0;
  const all = [{ type: "session_meta", payload: { cwd: "/work/shop", timestamp: at(0), ...header } }, ...records];
  return jsonl(...all.map((record, place) => ({ timestamp: at(place), ordinal: first + place, ...record })));
}

export const codexPath = (name) => `.codex/sessions/2026/05/01/rollout-2026-05-01T09-00-00-${name}.jsonl`;

export { zstdCompressSync as zstd } from "node:zlib";
