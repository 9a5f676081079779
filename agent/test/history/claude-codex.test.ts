import { describe, expect, test, vi } from "vitest";
import { Catalog } from "../../src/history/catalog.ts";
import { emptyHomes, foundIds, inHome, listed, outline, reportOf, rowsOf, write } from "./home.ts";
import { at, claude, claudeLog, claudePath, codex, codexLog, codexPath, jsonl, zstd } from "./records.ts";

emptyHomes();

describe("Claude Code", () => {
  const session = (...records) => write({ [claudePath("a")]: claudeLog("/work/shop", ...records) });

  test("lists the first folder, the last title and the times in the file", async () => {
    const title = (customTitle) => ({ type: "custom-title", customTitle });
    session(
      "Hi",
      title("Old"),
      "Hello",
      title("New"),
      { type: "ai-title", aiTitle: "Made up" },
      claude.user("On", { cwd: "/tmp" }),
    );
    expect(await listed()).toMatchObject([
      { id: "a", title: "New", cwd: "/work/shop", branch: "main", resume: ["claude", "--resume", "a"] },
    ]);
    expect((await listed())[0]).toMatchObject({ createdAt: Date.parse(at(0)), updatedAt: Date.parse(at(5)) });
  });

  test("follows a move, and the program's own variable", async () => {
    vi.stubEnv("CLAUDE_CONFIG_DIR", inHome("other"));
    write({ "other/projects/p/b.jsonl": claudeLog("/old", "Hi", { type: "relocated", relocatedCwd: "/new" }) });
    expect(await listed()).toMatchObject([{ id: "b", cwd: "/new" }]);
  });

  test("shows what was typed, and nothing that was injected", async () => {
    session(
      claude.user("Caveat", { isMeta: true }),
      claude.user("<bash-input>ls</bash-input>"),
      claude.user("<bash-stdout>a.txt</bash-stdout><bash-stderr></bash-stderr>"),
      claude.user(
        "<command-message>x</command-message><command-name>/review</command-name><command-args>12</command-args>",
      ),
      claude.user("<local-command-stdout>noise</local-command-stdout>"),
      { type: "api-request-blob", message: { role: "user", content: "noise" } },
      claude.user("noise", { origin: { kind: "task-notification" } }),
      claude.user([
        { type: "image" },
        { type: "text", text: "<system-reminder>noise" },
        { type: "text", text: "Fix it" },
      ]),
      claude.assistant("On it"),
      { attachment: { type: "queued_command", prompt: "And the docs" }, type: "attachment" },
    );
    expect(await outline("claude-code", "a")).toEqual([
      "$ ls: a.txt",
      "user: /review 12",
      "user: Fix it",
      "text: On it",
      "user: And the docs",
    ]);
    expect((await listed())[0].title).toBe("Fix it");
    expect([await foundIds("noise"), await foundIds("the docs")]).toEqual([[], ["a"]]);
  });

  test("drops rewound turns, and keeps parallel calls and what came before a compaction", async () => {
    session(
      "Start",
      claude.call("t1", "Read", { file_path: "a" }, { uuid: "c1" }, "m"),
      claude.call("t2", "Bash", { command: "ls" }, {}, "m"),
      claude.result("t2", "two"),
      claude.result("t1", "one", { parentUuid: "c1", uuid: "kept" }),
      claude.user("Wrong turn"),
      { type: "system", subtype: "compact_boundary", parentUuid: null, logicalParentUuid: "kept" },
      claude.user("So far", { isCompactSummary: true }),
      claude.user("Next"),
    );
    expect(await outline("claude-code", "a")).toEqual([
      "user: Start",
      "Read a (done) one",
      "Bash ls (done) two",
      "compaction: So far",
      "user: Next",
    ]);
    expect(await foundIds("wrong turn")).toEqual([]);
  });

  test("shows an edit as a diff", async () => {
    session(
      "Go",
      claude.call("t", "Edit", { file_path: "a", old_string: "x\ny", new_string: "x\nz" }),
      claude.result("t", "ok"),
    );
    const [, { input, detail }] = await rowsOf("claude-code", "a");
    expect([input, detail.diff.hunks[0].lines]).toEqual([{ file_path: "a" }, [" x", "-y", "+z"]]);
  });

  test("hides subagents", async () => {
    const side = claudeLog("/w", claude.user("Warm up", { isSidechain: true }));
    write({ [claudePath("agent-1")]: side, [claudePath("b")]: side, [claudePath("a/subagents/agent-2")]: side });
    expect(await reportOf("claude-code")).toMatchObject({ listed: 0, hidden: 2, skipped: 0 });
    expect(await foundIds("warm")).toEqual([]);
  });

  test("takes an old summary only if it is about this conversation", async () => {
    const summaries = ["u2", "elsewhere"].map((leafUuid) => ({ type: "summary", summary: `Of ${leafUuid}`, leafUuid }));
    write({ [claudePath("a")]: claudeLog("/w", ...summaries, "Hi") });
    const { stored } = await new Catalog().find({ source: "claude-code", id: "a" });
    expect(stored.read().summary).toBe("Of u2");
  });
});

describe("Codex", () => {
  test("takes each message once, in either generation, and the name from the index", async () => {
    const copy = codex.response({ type: "message", role: "user", content: [{ text: "<environment_context> noise" }] });
    write({
      [codexPath("a")]: codexLog(
        { id: "a" },
        copy,
        codex.user("noise\n## My request for Codex:\nNew"),
        codex.assistant("Yes"),
      ),
      [codexPath("b")]: codexLog({ id: "b" }, copy, codex.event({ type: "user_message", message: "Old" })),
      [codexPath("c")]: codexLog({ id: "c", source: { subagent: "review" } }, codex.user("Review")),
      ".codex/session_index.jsonl": jsonl({ id: "a", thread_name: "First" }, { id: "a", thread_name: "Renamed" }),
    });
    expect((await listed()).map(({ title }) => title)).toEqual(["Renamed", "Old"]);
    expect(await outline("codex", "a")).toEqual(["user: New", "text: Yes"]);
    expect(await foundIds("noise")).toEqual([]);
  });

  test("follows forks and rewinds by reference, and survives a circle of them", async () => {
    const base = (thread_id, end_ordinal_exclusive) => ({ history_base: { thread_id, end_ordinal_exclusive } });
    write({
      [codexPath("a1")]: codexLog({ id: "a1" }, codex.user("One"), codex.user("Undone")),
      [codexPath("a1_a2")]: codexLog({ id: "a1", ...base("a1", 2) }, codex.user("Two")),
      [codexPath("f")]: codexLog({ id: "f", ...base("a2", 4) }, codex.user("Three")),
      [codexPath("z")]: codexLog({ id: "z", ...base("z", 1) }, codex.user("Alone")),
    });
    expect((await listed()).map(({ id }) => id).sort()).toEqual(["a1", "f", "z"]);
    expect(await outline("codex", "f")).toEqual(["user: One", "user: Two", "user: Three"]);
    expect([await foundIds("undone"), (await foundIds("two")).sort()]).toEqual([[], ["a1", "f"]]);
  });

  test("finds what a fork inherited, also once its base has been rewound past it or packed", async () => {
    const base = (thread_id, end_ordinal_exclusive) => ({ history_base: { thread_id, end_ordinal_exclusive } });
    write({
      [codexPath("a1")]: codexLog({ id: "a1" }, codex.user("Start"), codex.user("Needle")),
      [codexPath("a1_a2")]: codexLog({ id: "a1", ...base("a1", 2) }),
      [codexPath("f")]: codexLog({ id: "f", ...base("a1", 3) }),
      [`${codexPath("p")}.zst`]: zstd(codexLog({ id: "p" }, codex.user("Packed"))),
      [codexPath("q")]: codexLog({ id: "q", ...base("p", 2) }),
    });
    expect([await foundIds("needle"), (await foundIds("packed")).sort()]).toEqual([["f"], ["p", "q"]]);
  });

  test.each(["", 'say "hi"', "ends in \\", '\\"},"git":{'])(
    "reads its header past the instructions %j",
    async (text) => {
      const header = { id: "a", base_instructions: { text }, git: { branch: "main" } };
      write({ [codexPath("a")]: codexLog(header, codex.user("Hi")) });
      expect(await listed()).toMatchObject([{ cwd: "/work/shop", branch: "main" }]);
    },
  );

  test("applies a rollback event", async () => {
    const back = codex.event({ type: "thread_rolled_back", num_turns: 1 });
    write({
      [codexPath("a")]: codexLog({ id: "a" }, codex.user("One"), codex.user("Two"), codex.assistant("No"), back),
    });
    expect(await outline("codex", "a")).toEqual(["user: One"]);
  });

  test("reads every frame of a packed file, and prefers the plain one", async () => {
    const packed = (id) =>
      Buffer.concat([zstd(codexLog({ id }, codex.user("Packed"))), zstd(jsonl(codex.assistant("Second frame")))]);
    write({
      [`${codexPath("a")}.zst`]: packed("a"),
      [`${codexPath("b")}.zst`]: packed("b"),
      [codexPath("b")]: codexLog({ id: "b" }, codex.user("Plain")),
    });
    expect(await foundIds("second frame")).toEqual(["a"]);
  });

  test("shows its tools as ours", async () => {
    const call = (call_id, name, input) => codex.response({ type: "custom_tool_call", call_id, name, input });
    write({
      [codexPath("a")]: codexLog(
        { id: "a" },
        codex.user("Go"),
        codex.response({
          type: "function_call",
          call_id: "1",
          name: "shell",
          arguments: '{"command":["bash","-lc","make"]}',
        }),
        codex.response({
          type: "function_call_output",
          call_id: "1",
          output: '{"output":"no","metadata":{"exit_code":2}}',
        }),
        call("2", "exec", 'text(await tools.exec_command({cmd: "echo \\"a\\""}))'),
        call("3", "apply_patch", "*** Begin Patch\n*** Update File: a.ts\n@@\n-old\n+new\n*** End Patch"),
      ),
    });
    expect((await outline("codex", "a")).slice(1)).toEqual([
      "Bash make (failed) no",
      'Bash echo "a" (interrupted)',
      "Edit a.ts (interrupted)",
    ]);
  });
});
