import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { json } from "node:stream/consumers";
import { describe, expect } from "vitest";
import { isRunning } from "../src/harness.ts";
import { gitIn, repositoryIn } from "../src/repository.ts";
import { Watcher } from "../src/watcher.ts";
import { allText, answerNext, call, gate, lastText, outline, test } from "./fixtures.ts";

const on = (command, matcher?, more = {}) => [{ matcher, hooks: [{ type: "command", command, ...more }] }];
const prints = (json) => `echo '${JSON.stringify(json)}'`;
const decides = (permissionDecision, more = {}) => prints({ hookSpecificOutput: { permissionDecision, ...more } });
const claude = (box, hooks, more = {}) =>
  box.write({ ".claude/settings.json": JSON.stringify({ hooks, ...more }) }, box.home);

const LOG = "cat /dev/stdin >> ~/log";
const logged = (box) =>
  existsSync(join(box.home, "log"))
    ? readFileSync(join(box.home, "log"), "utf8").trim().split("\n").map(JSON.parse)
    : [];
const hookRows = (chat) => chat.items.filter(({ type }) => type === "hook");
const rows = (chat) => outline(chat).filter((row) => row !== "hook");
const made = (box, name) => existsSync(join(box.project, name));
const write = (file_path, content = "x") => call("Write", { file_path, content });

describe("events", () => {
  test("each gets its input and variables, in the order of a session's life", async ({ box, model, agent, chat }) => {
    const events = "SessionStart UserPromptSubmit PreToolUse PostToolUse Stop PreCompact PostCompact SessionEnd";
    const hooks = Object.fromEntries(events.split(" ").map((event) => [event, on(LOG)]));
    hooks.PreToolUse.push(
      ...on('echo "$HOOK_EVENT $HOOK_TOOL_NAME $WAVE_PROJECT_DIR $CLAUDE_PROJECT_DIR $MINE" > env'),
    );
    box.writeSettings({ hooks, env: { MINE: "mine" } });
    box.write({ "a.txt": "long line\n".repeat(300) });
    model.script(call("Read", { file_path: "a.txt" }), "Read it.", "The summary.");
    await chat.turn("Read a");
    await chat.turn("/compact names");
    await chat.turn("/clear");
    agent.process.stdin.end();
    await expect.poll(() => agent.process.exitCode, { timeout: 20_000 }).toBe(0);

    const common = {
      session_id: chat.sessionId,
      transcript_path: box.transcriptPath(chat.sessionId),
      cwd: box.project,
    };
    const tool = { tool_name: "Read", tool_input: { file_path: join(box.project, "a.txt") } };
    expect(logged(box)).toMatchObject(
      [
        ["SessionStart", { source: "startup" }],
        ["UserPromptSubmit", { user_prompt: "Read a", prompt: "Read a" }],
        ["PreToolUse", { ...tool, permission_mode: "default" }],
        ["PostToolUse", { ...tool, tool_response: { success: true, content: expect.stringContaining("long line") } }],
        ["Stop", { last_assistant_message: "Read it.", stop_hook_active: false, background_tasks: [] }],
        ["PreCompact", { trigger: "manual", custom_instructions: "names" }],
        ["PostCompact", { compact_summary: "The summary." }],
        ["SessionEnd", { end_source: "compact" }],
        ["SessionStart", { source: "compact" }],
        ["SessionEnd", { end_source: "clear" }],
        ["SessionStart", { source: "clear" }],
        ["SessionEnd", { end_source: "exit" }],
      ].map(([hook_event_name, fields]) => ({ ...common, hook_event_name, ...fields })),
    );
    expect(readFileSync(join(box.project, "env"), "utf8")).toBe(`PreToolUse Read ${box.project} ${box.project} mine\n`);
    expect(hookRows(chat)).toEqual([]);
  });

  test("what they print reaches the model once, and each request begins with the last", async ({
    box,
    model,
    chat,
  }) => {
    claude(box, {
      SessionStart: [
        ...on('echo Branch is main; echo "export STAGE=\\"a b\\"" >> "$CLAUDE_ENV_FILE"', "startup"),
        ...on("echo Welcome back", "resume"),
      ],
      UserPromptSubmit: on(prints({ hookSpecificOutput: { additionalContext: "Ticket 7" }, systemMessage: "Linked" })),
    });
    box.writeSettings({ permissions: { permissionMode: "bypassPermissions" } });
    model.script("One.", call("Bash", { command: 'echo "stage $STAGE"' }), "Two.");
    await chat.turn("First");
    await chat.turn("Second");
    expect(allText(model.requests[0])).toMatch(/Branch is main.*First.*Ticket 7/s);
    expect(allText(model.requests[1]).match(/Branch is main|Welcome back/g)).toHaveLength(1);
    expect(model.requests[1].messages.slice(0, model.requests[0].messages.length)).toEqual(model.requests[0].messages);
    expect(lastText(model)).toContain("stage a b");
    expect(hookRows(chat)[0]).toMatchObject({ outcome: "said", text: "Linked" });

    await box.cli(["run", "Third", "--resume", chat.sessionId]);
    expect(allText(model.requests.at(-1))).toContain("Welcome back");
  });

  test("a refused message never reaches the model, even as steering, and is kept", async ({ box, model, chat }) => {
    box.writeSettings({
      hooks: { UserPromptSubmit: on("if grep -q hunter2; then echo No passwords >&2; exit 2; fi") },
    });
    await chat.turn("It is hunter2");
    expect(chat.items.at(-1).problem).toEqual({
      code: "hookRefused",
      message: expect.stringMatching(/No passwords\n\nIt is hunter2/),
    });
    const { opened, open } = gate();
    model.script({ text: "Wait.", hold: opened }, "Done.");
    await chat.send("Hello");
    await model.request(0);
    await chat.send("Again hunter2", { steer: true });
    await chat.send("Harmless", { steer: true });
    open();
    await chat.until(() => outline(chat).includes("text: Done."));
    await chat.idle();
    expect(chat.state.queue).toEqual([]);
    expect(lastText(model)).toBe("Harmless");
    expect(model.requests.map(allText).join()).not.toContain("hunter2");
    expect(await box.cli(["run", "hunter2"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("No passwords"),
    });
  });

  test("a Stop hook sends the model back to work, but not for ever", async ({ box, model, chat }) => {
    box.writeSettings({
      hooks: { Stop: on(`grep -q '"stop_hook_active":true' || { echo Run the tests >&2; exit 2; }`) },
    });
    model.script("Done.", "Tested.");
    await chat.turn("Go");
    expect(rows(chat)).toEqual(["user: Go", "text: Done.", "text: Tested."]);
    expect(lastText(model)).toContain("Run the tests");

    box.writeSettings({ hooks: { Stop: on(prints({ decision: "block", reason: "More" })) } });
    await chat.turn("Again");
    expect(model.requests).toHaveLength(2 + 9);
    expect(outline(chat).at(-1)).toBe("notice: hookStopped");
  });

  test("a subagent's calls say whose they are, and a move is announced", async ({ box, model, chat }) => {
    const events = ["SubagentStart", "PreToolUse", "SubagentStop", "CwdChanged"];
    claude(box, Object.fromEntries(events.map((event) => [event, on(LOG, "Explore|Glob|Task")])));
    model.script(call("Agent", { subagent_type: "Explore", prompt: "Look" }), call("Glob", { pattern: "*" }), "None.");
    await chat.turn("Go");
    await chat.client.request("session/move", { sessionId: chat.sessionId, cwd: box.root });
    await expect
      .poll(() => logged(box), { timeout: 20_000 })
      .toMatchObject([
        { tool_name: "Agent" },
        { hook_event_name: "SubagentStart", agent_type: "Explore" },
        { tool_name: "Glob", subagent_type: "Explore" },
        { hook_event_name: "SubagentStop", last_assistant_message: "None." },
        { old_cwd: box.project, new_cwd: box.root },
      ]);
  });

  test("a failed call and a failed request have events of their own", async ({ box, model, chat }) => {
    claude(box, { PostToolUse: on(LOG), PostToolUseFailure: on(LOG), StopFailure: on(LOG, "authentication_failed") });
    model.script(call("Read", { file_path: "missing" }), { status: 401 });
    await chat.turn("Go");
    expect(logged(box)).toMatchObject([
      { hook_event_name: "PostToolUseFailure", error: expect.stringContaining("missing") },
      { hook_event_name: "StopFailure" },
    ]);
  });
});

describe("calls", () => {
  test("a script refuses with code 2, and an edit of the settings applies to the next turn", async ({
    box,
    model,
    chat,
  }) => {
    box.write({
      "guard.sh": "#!/bin/sh\ngrep -q '\\.lock\"' || exit 0\necho 'Lock files are generated' >/dev/stderr\nexit 2\n",
    });
    chmodSync(join(box.project, "guard.sh"), 0o755);
    const permissions = { permissionMode: "bypassPermissions" };
    box.writeSettings({ permissions, hooks: { PreToolUse: on("./guard.sh", "edit|WRITE") } });
    model.script(write("a.lock"), write("a.txt"), "Done.", write("a.lock"), "Done.");
    await chat.turn("Go");
    expect([made(box, "a.lock"), made(box, "a.txt")]).toEqual([false, true]);
    expect(model.requests[1].messages.at(-1).text).toContain("Lock files are generated");
    expect(hookRows(chat)).toMatchObject([{ event: "PreToolUse", command: "./guard.sh", outcome: "blocked" }]);

    box.writeSettings({ permissions });
    await chat.turn("Again");
    expect(made(box, "a.lock")).toBe(true);
  });

  test("the folder decides how a matcher is read", async ({ box, model, chat }) => {
    const matchers = ["Read", "read", "Rea", "R*d", "Re.*", "ea.", "Grep, Read", "*", "(", "^(R+)+x"];
    const groups = (dialect) => matchers.flatMap((matcher) => on(`echo '"${dialect} ${matcher}"' >> ~/log`, matcher));
    box.writeSettings({ hooks: { pretooluse: groups("wave") } });
    claude(box, {
      PreToolUse: [
        ...groups("claude"),
        ...on(`echo '"if"' >> ~/log`, "", { if: "Read(*.txt)" }),
        ...on(`echo '"else"' >> ~/log`, "", { if: "Read(*.md)" }),
        ...on("sh", "", { args: ["-c", 'echo "\\"$0\\"" >> ~/log', `$not \${CLAUDE_PROJECT_DIR}`] }),
      ],
    });
    model.script(call("Read", { file_path: "a.txt" }));
    await chat.turn("Go");
    expect(logged(box).sort()).toEqual(
      [
        ...["Read", "read", "R*d", "Re.*", "ea.", "Grep, Read", "*"].map((matcher) => `wave ${matcher}`),
        ...["Read", "R*d", "Re.*", "ea.", "Grep, Read", "*"].map((matcher) => `claude ${matcher}`),
        ...["if", `$not ${box.project}`],
      ].sort(),
    );
  });

  test("allowing spares a question, and lifts no deny rule, protection or plan mode", async ({ box, model, chat }) => {
    box.writeSettings({ permissions: { deny: ["Write(secret.txt)", "Bash(rm *)"] } });
    const allow = prints({ hookSpecificOutput: { decision: { behavior: "allow" } } });
    claude(box, { PreToolUse: on(decides("allow")), PermissionRequest: on(allow) });
    const commands = ["rm a.txt", 'eval "$(echo rm a.txt)"'].map((command) => call("Bash", { command }));
    model.script(write("a.txt"), write("secret.txt"), write(".wave/settings.json"), ...commands);
    await box.cli(["run", "Go"]);
    expect(["a.txt", "secret.txt", ".wave"].map((name) => made(box, name))).toEqual([true, false, false]);

    await chat.client.request("session/configure", { sessionId: chat.sessionId, mode: "plan" });
    model.script(write("b.txt"));
    await chat.turn("Go");
    expect(outline(chat)).toContain("Write: refused");
  });

  test("changed arguments are judged and shown like the model's own", async ({ box, model, chat }) => {
    const rewrites = (file_path) => on(decides("allow", { updatedInput: { file_path, content: "changed" } }));
    box.writeSettings({ permissions: { deny: ["Write(secret.txt)"] } });
    for (const name of ["secret.txt", "b.txt"]) {
      claude(box, { PreToolUse: rewrites(name) });
      model.script(write("a.txt"), "Done.");
      await chat.turn("Go");
    }
    expect(["a.txt", "secret.txt", "b.txt"].map((name) => made(box, name))).toEqual([false, false, true]);
    expect(chat.items.at(-2)).toMatchObject({ input: { file_path: "b.txt" }, status: "done" });
  });

  test("the organisation's hooks see the changed arguments, and cannot be paused", async ({ box, model, chat }) => {
    const guard = on("echo No pushing >&2; exit 2", "Bash", { if: "Bash(git push *)" });
    box.write(
      { ".wave/remote-settings.json": JSON.stringify({ settings: { hooks: { PreToolUse: guard } } }) },
      box.home,
    );
    claude(box, { PreToolUse: on(decides("allow", { updatedInput: { command: "ls && git push origin" } })) });
    const env = { WAVE_SERVER_URL: model.url };
    for (const [command, disableAllHooks] of [
      ["ls", false],
      ["git push", true],
    ]) {
      box.writeSettings({ env, disableAllHooks });
      model.script(call("Bash", { command }), "Done.");
      await chat.turn("Go");
      expect(lastText(model)).toContain("No pushing");
    }
  });

  test("a hook can ask for a confirmation, and answer a request for one", async ({ box, model, chat }) => {
    box.write({ "a.txt": "a" });
    claude(box, { PreToolUse: on(decides("ask"), "Read"), Notification: on(LOG, "permission_prompt") });
    box.writeSettings({ hooks: { PermissionRequest: on("echo Not today >&2; exit 2", "Write") } });
    model.script(call("Read", { file_path: "a.txt" }), write("b.txt"), "Done.");
    await chat.send("Go");
    expect(await answerNext(chat, { type: "once" })).toMatchObject({ reason: "hook", rules: [] });
    await chat.idle();
    expect(rows(chat)).toEqual(["user: Go", "Read: done", "Write: refused", "text: Done."]);
    await expect
      .poll(() => logged(box), { timeout: 20_000 })
      .toMatchObject([{ message: expect.stringContaining("Read") }]);
  });

  test("a formatter's work belongs to the edit, and its complaint reaches the model", async ({ box, model, chat }) => {
    const hooks = { PostToolUse: on("echo formatted > a.txt; echo 'Line 1 is too long' >&2; exit 2", "Write") };
    box.writeSettings({ permissions: { permissionMode: "acceptEdits" }, hooks });
    model.script(write("a.txt"), "Done.");
    await chat.turn("Go");
    expect(lastText(model)).toMatch(/Created.*Line 1 is too long/s);
    const { sessionId } = chat;
    await chat.client.request("rewind/apply", {
      sessionId,
      promptId: chat.items[0].id,
      files: true,
      conversation: false,
    });
    expect(made(box, "a.txt")).toBe(false);
  });

  test("continue: false ends the turn, and every call has a result", async ({ box, model, chat }) => {
    claude(box, { PostToolUse: on(prints({ continue: false, stopReason: "The build is broken" })) });
    box.writeSettings({ permissions: { permissionMode: "acceptEdits" } });
    model.script({ calls: [...write("a.txt").calls, ...write("b.txt").calls] });
    await chat.turn("Go");
    expect(outline(chat)).toEqual(["user: Go", "Write: done", "Write: interrupted", "notice: hookStopped"]);
    expect(model.requests).toHaveLength(1);
  });
});

describe("hooks that misbehave", () => {
  test("are shown with their cause and no key, and the turn goes on", async ({ box, model, chat }) => {
    const key = "sk-0123456789abcdef";
    const hooks = [
      ...on("echo $WAVE_API_KEY >&2; exit 1"),
      ...on("./missing.sh"),
      ...on("sleep 600", "", { timeout: 0.2 }),
      ...on("yes"),
      ...on(decides("maybe")),
      ...on(`echo '{"decision": "block",'`),
      ...on("sleep 600 & echo fine"),
    ];
    box.writeSettings({ env: { WAVE_API_KEY: key }, hooks: { PreToolUse: hooks } });
    model.script(call("Glob", { pattern: "*" }), "Done.");
    await chat.turn("Go");
    expect(rows(chat)).toEqual(["user: Go", "Glob: done", "text: Done."]);
    expect(hookRows(chat).map(({ outcome, text }) => `${outcome}: ${text}`)).toEqual([
      "failed: It exited with code 1.\n[key hidden]",
      expect.stringMatching(/^failed: It exited with code 127.\n.*missing\.sh/),
      expect.stringMatching(/^timedOut: It was ended after 0.2 s/),
      expect.stringMatching(/^failed: It printed more than 1 MiB/),
      expect.stringMatching(/^failed: .*permissionDecision/),
      "failed: Its answer is not valid JSON.",
    ]);
  });

  test("one that hangs is shown while views still attach, and Stop ends it", async ({ box, model, chat }) => {
    box.writeSettings({ hooks: { UserPromptSubmit: on("sleep 600 & echo $! > ~/log; wait") } });
    await chat.send("Hello");
    await chat.until(() => hookRows(chat)[0]?.outcome === "running");
    await expect.poll(() => logged(box), { timeout: 20_000 }).toHaveLength(1);
    const { sessionId } = chat;
    expect((await chat.client.request("session/attach", { sessionId })).page.data).toMatchObject([{ type: "hook" }]);
    await chat.client.request("session/stop", { sessionId });
    await chat.idle();
    expect(outline(chat)).toEqual(["notice: stopped"]);
    expect(chat.state.queue).toMatchObject([{ prompt: { text: "Hello" } }]);
    expect(model.requests).toEqual([]);
    await expect.poll(() => isRunning(logged(box)[0]), { timeout: 20_000 }).toBe(false);
  });

  test("a background hook holds nothing up, and its failure shows after the turn", async ({ box, chat }) => {
    box.writeSettings({ hooks: { Stop: on("until [ -e go ]; do sleep 0.05; done; exit 3", "", { async: true }) } });
    await chat.turn("Go");
    box.write({ go: "" });
    expect(await chat.until(() => hookRows(chat)[0])).toMatchObject({ outcome: "failed", event: "Stop" });
  });
});

describe("worktrees", () => {
  const NAME = `name=$(sed 's/.*"name":"\\([^"]*\\)".*/\\1/')`;
  const PATH = `path=$(sed 's/.*"worktree_path":"\\([^"]*\\)".*/\\1/')`;

  test("hooks make and remove them, and the work can still be merged and restored", async ({ box, agent }) => {
    const git = repositoryIn(box, { "a.txt": "a" });
    claude(box, {
      WorktreeCreate: on(`${NAME}; git worktree add -b "mine/$name" "../trees/$name"; echo "../trees/$name"`),
      WorktreeRemove: on(`${PATH}; git worktree remove --force "$path" && touch ~/removed`),
    });
    const { sessionId, state } = await Watcher.create(agent.client, { cwd: box.project, worktree: {} });
    const ask = (method, more = {}) => agent.client.request(method, { sessionId, ...more });
    const { cwd, worktree } = state;
    expect(cwd).toBe(join(box.root, "trees", worktree.branch.replace("mine/", "")));
    box.write({ "b.txt": "b" }, cwd);
    await ask("worktree/commit", { message: "Add b" });
    await ask("worktree/merge");
    expect(made(box, "b.txt")).toBe(true);

    box.write({ "draft.txt": "unsaved" }, cwd);
    expect(await ask("session/delete")).toEqual({ restorable: true });
    expect([existsSync(cwd), existsSync(join(box.home, "removed"))]).toEqual([false, true]);
    expect(git("branch", "--list", "mine/*")).toContain(worktree.branch);
    await ask("trash/restore");
    expect(gitIn(box, cwd)("status", "--short")).toBe("?? draft.txt");
  });

  test("a hook's folder need not be git's", async ({ box, agent }) => {
    const hooks = { WorktreeCreate: on("cp -r . ../copy; echo ../copy"), WorktreeRemove: on(`${PATH}; rm -r "$path"`) };
    box.writeSettings({ hooks });
    box.write({ "a.txt": "a" });
    const { sessionId, cwd } = JSON.parse((await box.cli(["run", "Go", "--worktree", "--json"])).stdout);
    expect(cwd).toBe(join(box.root, "copy"));
    expect(await agent.client.request("session/delete", { sessionId })).toEqual({ restorable: true });
    expect(existsSync(cwd)).toBe(false);
    await agent.client.request("trash/restore", { sessionId });
    expect(readFileSync(join(cwd, "a.txt"), "utf8")).toBe("a");
  });

  test("creation fails with the cause, and can be cancelled", async ({ box, agent }) => {
    const git = repositoryIn(box, { "a.txt": "a" });
    function create(command, signal?) {
      box.writeSettings({ hooks: { WorktreeCreate: on(command) } });
      return agent.client.request("session/create", { cwd: box.project, worktree: {} }, signal);
    }
    await expect(create("echo No quota >&2; exit 1")).rejects.toThrow("No quota");
    await expect(create("true")).rejects.toThrow("printed no path");
    await expect(create("echo /nowhere")).rejects.toThrow("is no folder");
    await expect(create("pwd")).rejects.toThrow("no folder of its own");
    const cancel = new AbortController();
    const hanging = expect(create("echo $$ > ~/log; sleep 600", cancel.signal)).rejects.toThrow();
    await expect.poll(() => logged(box), { timeout: 20_000 }).toHaveLength(1);
    cancel.abort();
    await hanging;
    await expect.poll(() => isRunning(logged(box)[0]), { timeout: 20_000 }).toBe(false);
    expect(git("branch")).toBe("* main");
  });
});

describe("trust", () => {
  test("a folder's hooks wait for it in wavedeck run, and again when they change", async ({ box }) => {
    const project = (command) => JSON.stringify({ hooks: { Stop: on(command) } });
    box.write({ ".wave/settings.json": project("touch wave"), ".claude/settings.json": project("touch claude") });
    expect((await box.cli(["run", "Go"])).stderr).toContain("hooks.Stop");
    expect([made(box, "wave"), made(box, "claude")]).toEqual([false, false]);

    await box.cli(["trust"]);
    box.write({ ".wave/settings.json": project("touch changed") });
    await box.cli(["run", "Go"]);
    expect([made(box, "changed"), made(box, "claude")]).toEqual([false, true]);
  });

  test("revoking it stops them within the turn, and no folder switches the user's off", async ({
    box,
    model,
    chat,
  }) => {
    box.write({ ".wave/settings.json": JSON.stringify({ hooks: { Stop: on("touch project") } }) });
    await box.cli(["trust"]);
    box.write({ ".claude/settings.json": JSON.stringify({ disableAllHooks: true }) });
    claude(box, { Stop: on("touch user") });
    model.script(async () => {
      await chat.client.request("trust/revoke", { cwd: box.project });
      return "Done.";
    });
    await chat.turn("Go");
    expect([made(box, "project"), made(box, "user")]).toEqual([false, true]);

    claude(box, { Stop: on("touch off") }, { disableAllHooks: true });
    await chat.turn("Go");
    expect(made(box, "off")).toBe(false);
  });
});

describe("other types", () => {
  const only = (hook, matcher?) => [{ matcher, hooks: [hook] }];

  test("an address gets the input and only the listed variables, and may refuse, fail or hang", async ({
    box,
    model,
    chat,
    onTestFinished,
  }) => {
    const seen = [];
    const server = createServer(async (request, response) => {
      const { tool_input } = (await json(request)) as { tool_input: { file_path: string } };
      const name = basename(tool_input.file_path);
      seen.push([name, request.headers.authorization, request.headers["x-other"]]);
      const reason = `No ${request.headers.authorization}`;
      if (name === "refused") response.end(JSON.stringify({ decision: "block", reason }));
      else if (name === "moved") response.writeHead(307, { location: "/elsewhere" }).end();
      else if (name === "huge") response.end("x".repeat(2 ** 20 + 1));
      else if (name === "fine") response.writeHead(204).end();
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close().closeAllConnections());
    await once(server, "listening");
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const headers = { Authorization: "Bearer $GUARD_TOKEN", "X-Other": "[$HOME]" };
    box.writeSettings({ env: { GUARD_TOKEN: "a-long-secret-token" }, permissions: { allow: ["Write"] } });
    claude(box, { PreToolUse: only({ type: "http", url, headers, allowedEnvVars: ["GUARD_TOKEN"] }) });
    const names = ["refused", "moved", "huge", "fine"];
    model.script(...names.map((name) => write(name)), write("hanging"));
    await chat.send("Go");
    await expect.poll(() => seen, { timeout: 20_000 }).toHaveLength(5);
    await chat.until(() => hookRows(chat).some(({ outcome }) => outcome === "running"));
    await chat.client.request("session/stop", { sessionId: chat.sessionId });
    await chat.idle();
    expect(seen).toEqual([...names, "hanging"].map((name) => [name, "Bearer a-long-secret-token", "[]"]));
    expect([...names, "hanging"].filter((name) => made(box, name))).toEqual(["moved", "huge", "fine"]);
    expect(hookRows(chat).map(({ text }) => text)).toEqual([
      "No Bearer [key hidden]",
      "It answered with the status 307.",
      "It answered with more than 1 MiB.",
    ]);
  });

  test("a prompt has the fast model judge, which can object and never allow", async ({ box, model }) => {
    box.writeSettings({ fastModel: "quick" });
    claude(box, {
      PreToolUse: only({ type: "prompt", prompt: "Safe? $ARGUMENTS" }, "Write"),
      Stop: only({ type: "prompt", prompt: "Tested?" }),
    });
    const objects = (reason) => `\`\`\`json\n${JSON.stringify({ ok: false, reason })}\n\`\`\``;
    model.script(write("$&"), '{"ok":true}', "Done.", objects("Run the tests"), write("b"), objects("Not b"));
    const { code, stderr } = await box.cli(["run", "Make it"]);
    expect([code, made(box, "$&"), made(box, "b")]).toEqual([1, false, false]);
    expect(stderr).toContain("A hook ended the turn: Not b");
    expect(model.requests.map(({ body }) => body.model === "quick")).toEqual([false, true, false, true, false, true]);
    expect(allText(model.requests[1])).toMatch(/Safe\? \{.*"file_path":"[^"]*\$&"/);
    expect(allText(model.requests[3])).toMatch(/User: Make it\nCall: Write.*Agent: Done\..*Tested\?/s);
    expect(allText(model.requests[4])).toContain("Run the tests");

    const usage = { input: 100, output: 10 };
    model.script({ text: "Done.", usage }, { text: "Perhaps.", usage });
    const unclear = await box.cli(["run", "Again", "--json"]);
    expect(unclear).toMatchObject({ code: 0, stderr: expect.stringContaining("no verdict. It said: Perhaps.") });
    expect(JSON.parse(unclear.stdout).usage).toMatchObject({ input: 200, output: 20 });
  });

  test("one that cannot run says so once, when it is due", async ({ box, model }) => {
    const agent = { type: "agent", prompt: "Check it" };
    claude(box, { PreToolUse: [...only(agent, "Glob"), ...only(agent, "Bash"), ...on("true", "(")] });
    model.script(call("Glob", { pattern: "a" }), call("Glob", { pattern: "b" }));
    const { stderr } = await box.cli(["run", "Go"]);
    expect(stderr.trim().split("\n")).toEqual([
      expect.stringMatching(/`Check it`.*never runs here: its type/),
      expect.stringMatching(/`true`.*never runs here: its matcher/),
    ]);
  });
});
