import { createHash } from "node:crypto";
import { describe, expect, test, vi } from "vitest";
import { database, emptyHomes, foundIds, inHome, listed, outline, reportOf, write } from "./home.ts";
import { at, claudeLog, claudePath, jsonl, zstd } from "./records.ts";

emptyHomes();

const byId = async () => Object.fromEntries((await listed()).map((session) => [session.id, session]));

describe("Gemini CLI", () => {
  const said = (id, type, content, more = {}) => ({ id, type, content, ...more });

  test("replays its log of changes, from the newest copy only", async () => {
    const call = { id: "c", name: "run_shell_command", args: { command: "ls" } };
    const result = [{ functionResponse: { response: { output: "a.txt" } } }];
    write({
      ".gemini/tmp/shop/.project_root": "/work/shop\n",
      ".gemini/tmp/hash/chats/session-1.json": { sessionId: "g", messages: [said("1", "user", "Stale")] },
      ".gemini/tmp/shop/chats/session-1.jsonl": jsonl(
        { sessionId: "g", startTime: at(0) },
        said("0", "user", [{ text: "<session_context> noise" }]),
        said("1", "user", "Draft"),
        said("2", "gemini", "", { toolCalls: [call] }),
        said("2", "gemini", "", { toolCalls: [{ ...call, status: "success", result }] }),
        said("3", "user", "Undone"),
        { $rewindTo: "3" },
        said("4", "gemini", "Removed"),
        {
          $patch: { updates: [{ id: "1", content: [{ text: "List" }] }], removeIds: ["4"], orderIds: ["0", "1", "2"] },
        },
      ),
    });
    expect(await listed()).toMatchObject([{ title: "List", cwd: "/work/shop", resume: ["gemini", "--resume", "g"] }]);
    expect(await outline("gemini", "g")).toEqual(["user: List", "Bash ls (done) a.txt"]);
    expect(await foundIds("stale")).toEqual([]);
  });

  test("recovers an old session's folder from another program's", async () => {
    const projectHash = createHash("sha256").update("/work/shop").digest("hex");
    write({
      ".gemini/tmp/hash/chats/session-1.json": { sessionId: "g", projectHash, messages: [said("1", "user", "Hi")] },
      [claudePath("a")]: claudeLog("/work/shop", "Hi"),
    });
    expect((await byId()).g.cwd).toBe("/work/shop");
  });
});

describe("OpenCode", () => {
  test("reads a live database, without subagents, attached files or undone messages", async () => {
    vi.stubEnv("XDG_DATA_HOME", inHome("data"));
    const message = (id, role) => ({ id, session_id: "s", time_created: 1, data: { role } });
    const part = (id, data) => ({ id, message_id: id[0], session_id: "s", data });
    const tool = {
      type: "tool",
      tool: "read",
      callID: "c",
      state: { status: "error", input: { filePath: "a" }, error: "gone" },
    };
    database("data/opencode/opencode.db", {
      session: [
        {
          id: "s",
          directory: "/work",
          title: "New session - 2026-05-01",
          time_updated: 2e12,
          revert: { messageID: "3" },
        },
        { id: "child", parent_id: "s", title: "Helper" },
      ],
      message: [message("1", "user"), message("2", "assistant"), message("3", "user")],
      part: [
        part("1a", { type: "text", text: "noise", synthetic: true }),
        part("1b", { type: "text", text: "Open it" }),
        part("2a", tool),
        part("3a", { type: "text", text: "noise" }),
      ],
    });
    expect(await listed()).toMatchObject([
      { title: "Open it", updatedAt: 2e12, resume: ["opencode", "--session", "s"] },
    ]);
    expect(await outline("opencode", "s")).toEqual(["user: Open it", "Read a (failed) gone"]);
    expect([await foundIds("open IT"), await foundIds("noise")]).toEqual([["s"], []]);
  });

  test("reads the older files", async () => {
    const storage = ".local/share/opencode/storage";
    write({
      [`${storage}/session/global/s.json`]: { id: "s", directory: "/work", title: "Old" },
      [`${storage}/message/s/m.json`]: { role: "user" },
      [`${storage}/part/m/p.json`]: { type: "text", text: "From files" },
    });
    expect(await foundIds("from files")).toEqual(["s"]);
  });
});

describe("OpenClaw", () => {
  const message = (id, parentId, role, content) => ({ type: "message", id, parentId, message: { role, content } });

  test("reads packed events on the live branch, and resumes by key", async () => {
    const events = [
      { event_json: { type: "session", cwd: "/work" } },
      { event_zstd: zstd(JSON.stringify(message("1", null, "user", "[Fri 2026-05-01 09:00 GMT+1] Packed"))) },
      { event_json: message("2", "1", "assistant", "Undone") },
    ];
    database(".openclaw-job/agents/main/agent/openclaw-agent.sqlite", {
      session_nodes: [
        { session_key: "agent:main:x", current_session_id: "s" },
        { session_key: "sub", spawned_by: "x" },
      ],
      session_windows: [
        { session_id: "s", session_key: "agent:main:x" },
        { session_id: "t", session_key: "sub" },
      ],
      transcript_events: ["s", "t"].flatMap((session_id) =>
        events.map((event, seq) => ({ session_id, seq, ...event })),
      ),
      session_transcript_index_state: [{ session_id: "s", indexed_seq: 2, leaf_event_id: "1", needs_rebuild: 0 }],
    });
    const resume = ["openclaw", "--profile", "job", "tui", "--session", "agent:main:x"];
    expect(await listed()).toMatchObject([{ id: "s", cwd: "/work", resume }]);
    expect(await outline("openclaw", "s")).toEqual(["user: Packed"]);
  });

  test("reads cold archives from files, the database and chunks, and skips one that is gone", async () => {
    const event = (seq, value) => ({ kind: "event", row: { seq, event_json: JSON.stringify(value) } });
    const lines = [
      { kind: "header", version: 1 },
      event(0, { type: "session", cwd: "/work" }),
      event(1, message("1", null, "user", "Frozen peas")),
      event(2, message("2", "1", "assistant", "Undone")),
      { kind: "index", row: { indexed_seq: 2, leaf_event_id: "1", needs_rebuild: 0 } },
    ];
    const archive = (from = 0, to = lines.length) => zstd(jsonl(...lines.slice(from, to)));
    const ids = ["blob", "chunks", "file"];
    write({ ".openclaw/agents/main/sessions/cold/a.jsonl.zst": archive() });
    database(".openclaw/agents/main/agent/openclaw-agent.sqlite", {
      session_nodes: [{ session_key: "key" }],
      session_windows: [...ids, "gone"].map((session_id) => ({ session_id, session_key: "key" })),
      session_transcript_cold_archives: [
        { session_id: "blob", archive_blob: archive() },
        { session_id: "chunks" },
        { session_id: "file", archive_name: "a.jsonl.zst" },
        { session_id: "gone", archive_name: "b.jsonl.zst" },
      ],
      session_transcript_cold_archive_chunks: [
        { session_id: "chunks", chunk_index: 1, archive_blob: archive(2) },
        { session_id: "chunks", chunk_index: 0, archive_blob: archive(0, 2) },
      ],
    });
    for (const id of ids) expect(await outline("openclaw", id)).toEqual(["user: Frozen peas"]);
    expect((await foundIds("peas")).sort()).toEqual(ids);
    expect((await listed()).map(({ cwd }) => cwd)).toEqual(["/work", "/work", "/work"]);
  });

  test("reads the older logs, of which a reset one cannot be resumed", async () => {
    const log = (id) => jsonl({ type: "session", id }, message("1", null, "user", "Hi"));
    const folder = ".openclaw/agents/main/sessions";
    write({
      [`${folder}/sessions.json`]: { "agent:main:main": { sessionId: "a" } },
      [`${folder}/a.jsonl`]: log("a"),
      [`${folder}/a.trajectory.jsonl`]: log("t"),
      [`${folder}/b.jsonl.reset.2026-05-01T09-00-00.000Z`]: log("b"),
    });
    const { a, b, t } = await byId();
    expect([a.resume.at(-1), b.resume, t]).toEqual(["agent:main:main", null, undefined]);
  });
});

test("Grok: joins chunks, so that a phrase across them is found, and applies rewinds", async () => {
  const update = (sessionUpdate, more) => ({ timestamp: 1.7e9, params: { update: { sessionUpdate, ...more } } });
  const user = (text, _meta) => update("user_message_chunk", { content: { text }, _meta });
  const agent = (text) => update("agent_message_chunk", { content: { text } });
  const log = jsonl(
    user("expanded", { promptIndex: 0, displayText: "/plan" }),
    agent("A pine"),
    agent("apple"),
    user("Undone", { promptIndex: 1 }),
    update("rewind_marker", { target_prompt_index: 1 }),
    user("noise", { promptIndex: 1, hideFromScrollback: true }),
  );
  write({
    ".grok/sessions/w/a/summary.json": { info: { id: "a", cwd: "/work" }, generated_title: "Fruit" },
    ".grok/sessions/w/a/updates.jsonl": log,
    ".grok/sessions/w/b/summary.json": { info: { id: "b" }, session_kind: "subagent_fork" },
    ".grok/sessions/w/b/updates.jsonl": log,
  });
  expect(await outline("grok", "a")).toEqual(["user: /plan", "text: A pineapple"]);
  expect(await foundIds("pineapple")).toEqual(["a"]);
});

test("Hermes: a chain of compressions is one conversation, and a branch is its own", async () => {
  const message = (id, session_id, content, more = {}) => ({
    id,
    session_id,
    role: "user",
    content,
    timestamp: 1.7e9 + id,
    active: 1,
    ...more,
  });
  database(".hermes/profiles/job/state.db", {
    sessions: [
      { id: "a", title: "Long", end_reason: "compression" },
      { id: "b", parent_session_id: "a", model_config: { cwd: "/work" } },
      { id: "c", parent_session_id: "a", model_config: { _branched_from: "a" } },
      { id: "d", parent_session_id: "a", model_config: { _delegate_from: "a" } },
    ],
    messages: [
      message(1, "a", Buffer.from('\0json:[{"type":"text","text":"\\u7ed3\\u7b97"}]'), { active: 0, compacted: 1 }),
      message(2, "a", "Undone", { active: 0 }),
      message(3, "b", "Later"),
      message(4, "c", "Branch"),
      message(5, "d", "Helper"),
    ],
  });
  write({ ".hermes/sessions/old.jsonl": jsonl({ role: "session_meta" }, { role: "user", content: "Old" }) });
  expect(await byId()).toMatchObject({
    b: { title: "Long", cwd: "/work", resume: ["hermes", "-p", "job", "--resume", "b"] },
    c: { title: "Branch" },
    old: { title: "Old", cwd: null, resume: null },
  });
  expect(await reportOf("hermes")).toMatchObject({ listed: 3, hidden: 2 });
  expect(await outline("hermes", "b")).toEqual(["user: 结算", "user: Later"]);
});

test("Wave: drops what a compaction repeats, and finds the folder of a file with no header", async () => {
  const message = (id, role, block, more = {}) => ({ id, role, timestamp: at(1), blocks: [block], ...more });
  const text = (content) => ({ type: "text", content });
  const turn = [
    message("0", "user", text("noise"), { isMeta: true }),
    message("1", "user", text("Build")),
    message("2", "assistant", { type: "tool", id: "t", name: "Bash", parameters: '{"command":"make"}', result: "ok" }),
  ];
  write({
    ".wave/projects/srv-my_app/a.jsonl": jsonl(
      { type: "metadata", workdir: "/srv/my app" },
      ...turn,
      message("3", "assistant", { type: "compact", content: "So far" }),
      ...turn,
    ),
    ".wave/projects/srv-my_app/b.jsonl": jsonl(...turn),
    ".wave/projects/srv-my_app/subagent-c.jsonl": jsonl(...turn),
  });
  expect(await listed()).toMatchObject([{ cwd: "/srv/my app" }, { cwd: "/srv/my app" }]);
  expect(await outline("wave", "a")).toEqual(["user: Build", "Bash make (done) ok", "compaction: So far"]);
});
