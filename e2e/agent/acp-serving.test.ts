import { once } from "node:events";
import { existsSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { AcpEditor } from "../src/acp-editor.ts";
import { storeShortSession } from "../src/short-sessions.ts";
import { Watcher } from "../src/watcher.ts";
import { allText, test as base, call, lastText, never, outline } from "./fixtures.ts";

const test = base.extend<{ editor: AcpEditor }>({ editor: async ({ box }, use) => use(new AcpEditor(box)) });

const files = { fs: { readTextFile: true, writeTextFile: true } };
const edit = call("Edit", { file_path: "a.txt", old_string: "one", new_string: "two" });
const read = (box, name = "a.txt") => readFileSync(join(box.project, name), "utf8");
const of = (editor, kind) => editor.updates.filter(({ sessionUpdate }) => sessionUpdate === kind);

test("a turn streams, asks with a diff, and is then listed, loaded and shown in our own tree", async ({
  box,
  model,
  editor,
  agent,
}) => {
  box.write({ "a.txt": "one\n" });
  const todos = [{ content: "Count", status: "in_progress" }];
  model.script(call("TodoWrite", { todos }), { reasoning: ["Hm", "m."], text: ["On ", "it. "], ...edit }, "Done.");
  const sessionId = await editor.start();
  expect(await editor.say(sessionId, "Count on")).toBe("end_turn");
  expect([editor.text(), editor.text("agent_thought_chunk"), read(box)]).toEqual(["On it. Done.", "Hmm.", "two\n"]);
  const diff = { type: "diff", path: join(box.project, "a.txt"), oldText: "one\n", newText: "two\n" };
  expect(editor.asked).toMatchObject([{ toolCall: { kind: "edit", title: "Edit a.txt", content: [diff] } }]);
  expect(of(editor, "tool_call_update").at(-1)).toMatchObject({ status: "completed", content: [diff] });
  expect(of(editor, "plan")).toMatchObject([{ entries: todos }]);
  expect(of(editor, "session_info_update")).toMatchObject([{ title: "Count on" }]);
  await editor.running.kill("SIGKILL");

  const later = new AcpEditor(box);
  await later.initialize();
  expect((await later.agent.request("session/list", { cwd: box.home })).sessions).toEqual([]);
  const { sessions } = await later.agent.request("session/list", { cwd: box.project });
  expect(sessions).toMatchObject([{ sessionId, title: "Count on", cwd: box.project }]);
  await later.agent.request("session/load", { sessionId, cwd: box.project, mcpServers: [] });
  expect([later.text("user_message_chunk"), later.text()]).toEqual(["Count on", "On it. Done."]);
  expect(of(later, "tool_call").map(({ status }) => status)).toEqual(["completed", "completed"]);
  await later.say(sessionId, "Again");
  expect(allText(model.requests.at(-1))).toContain("Count on");

  expect((await agent.client.request("session/list", {})).data).toMatchObject([{ id: sessionId }]);
  expect(outline(await Watcher.attach(agent.client, sessionId)).at(-2)).toBe("user: Again");
});

test("cancelling ends a stream, an approval and the prompts behind them", async ({ box, model, editor }) => {
  model.script({ text: "Thinking", hold: never }, call("Bash", { command: "touch made" }));
  editor.decide = () => never;
  const sessionId = await editor.start();
  const turns = [editor.say(sessionId, "One"), editor.say(sessionId, "Two")];
  await expect.poll(() => editor.text()).toBe("Thinking");
  await editor.agent.notify("session/cancel", { sessionId });
  expect(await Promise.all(turns)).toEqual(["cancelled", "cancelled"]);

  const third = editor.say(sessionId, "Three");
  await expect.poll(() => editor.asked.length).toBe(1);
  await editor.agent.notify("session/cancel", { sessionId });
  expect(await third).toBe("cancelled");
  expect(of(editor, "tool_call_update").at(-1).status).toBe("failed");
  expect(existsSync(join(box.project, "made"))).toBe(false);
});

test("refusals, lasting approvals, modes, plans and the model all apply", async ({ box, model, editor }) => {
  const sessionId = await editor.start();
  const touch = call("Bash", { command: "git init -q made" });
  for (const [optionId, made] of [
    ["reject", false],
    ["unknown", false],
    ["always", true],
    ["reject", true],
  ]) {
    editor.decide = () => optionId;
    model.script(touch, "Done.");
    await editor.say(sessionId, "Make it");
    expect(existsSync(join(box.project, "made"))).toBe(made);
  }
  expect(editor.asked).toHaveLength(3);

  await editor.agent.request("session/set_mode", { sessionId, modeId: "plan" });
  editor.decide = () => "acceptEdits";
  model.script(
    call("ExitPlanMode", { plan: "1. Write" }),
    call("Write", { file_path: "b.txt", content: "b" }),
    "Done.",
  );
  await editor.say(sessionId, "Plan it");
  expect([read(box, "b.txt"), editor.asked.length]).toEqual(["b", 4]);
  expect(of(editor, "current_mode_update").at(-1).currentModeId).toBe("acceptEdits");

  const choose = (configId, value) => editor.agent.request("session/set_config_option", { sessionId, configId, value });
  const current = (await choose("mode", "default")).configOptions[1].currentValue;
  await choose("model", current.replace("scripted-1", "scripted-2"));
  await editor.say(sessionId, "Who are you?");
  expect(model.requests.at(-1).body.model).toBe("scripted-2");
  await expect(choose("mode", "wild")).rejects.toThrow("Invalid mode");
});

test.for([
  ["buttons", {}, "Blue"],
  ["a form", { elicitation: { form: {} } }, "Red, dark"],
])("the model's question comes as %s", async ([, capabilities, answer], { model, editor }) => {
  const options = [{ label: "Red" }, { label: "Blue" }];
  model.script(call("AskUserQuestion", { questions: [{ question: "Colour?", options }] }), "Done.");
  editor.decide = () => "1";
  editor.form = { choice0: "Red", other0: "dark" };
  await editor.say(await editor.start(capabilities), "Paint");
  expect(lastText(model)).toContain(answer);
});

test("unsaved text is read without saving it, and survives an edit", async ({ box, model, editor }) => {
  const path = join(box.project, "a.txt");
  box.write({ "a.txt": "one\n" });
  utimesSync(path, 1, 1);
  editor.buffers.set(path, "one\ntyped\n");
  const sessionId = await editor.start(files);
  model.script(call("Read", { file_path: "a.txt" }), "Seen.");
  await editor.say(sessionId, "Read");
  expect([lastText(model), read(box)]).toEqual([expect.stringContaining("typed"), "one\n"]);
  model.script(edit, "Done.");
  await editor.say(sessionId, "Edit");
  expect([read(box), editor.buffers.get(path)]).toEqual(["two\ntyped\n", "two\ntyped\n"]);
});

test("what is typed during an approval, or while the edit runs, is never overwritten", async ({
  box,
  model,
  editor,
}) => {
  const path = join(box.project, "a.txt");
  box.write({ "a.txt": "one\n" });
  const command = "grep -q two a.txt || exit 0; touch began; until [ -e go ]; do sleep 0.02; done";
  box.writeSettings({ hooks: { PostToolUse: [{ matcher: "Edit", hooks: [{ type: "command", command }] }] } });
  editor.buffers.set(path, "one\n");
  editor.decide = () => editor.buffers.set(path, "one\nearly\n") && "allow";
  // The first is refused, as the file is no longer what was approved.
  model.script(edit, edit, "Done.");
  const turn = editor.say(await editor.start(files), "Edit");
  await expect.poll(() => existsSync(join(box.project, "began"))).toBe(true);
  editor.buffers.set(path, "one\nearly\nlate\n");
  box.write({ go: "" });
  await turn;
  expect([read(box), editor.buffers.get(path)]).toEqual(["two\nearly\n", "one\nearly\nlate\n"]);
});

test("a subagent's approval names it and follows its row, and auto memory works unseen", async ({
  box,
  model,
  editor,
}) => {
  box.write({ "a.txt": "one\n" });
  box.writeSettings({ autoMemoryEnabled: true });
  const note = join(box.home, ".wave/projects", box.project.slice(1).replaceAll("/", "-"), "memory/a.md");
  const delegate = call("Agent", { description: "Count", prompt: "Count on", subagent_type: "general-purpose" });
  model.script(delegate, edit, "Inner words", "Done.", call("Write", { file_path: note, content: "Counts." }));
  editor.decide = ({ toolCall: { toolCallId } }) =>
    of(editor, "tool_call").some((row) => row.toolCallId === toolCallId) ? "allow" : "reject";
  await editor.say(await editor.start(files), "Go");
  expect([read(box), editor.text()]).toEqual(["two\n", "Done."]);
  await expect.poll(() => existsSync(note)).toBe(true);
  expect(editor.asked).toMatchObject([{ toolCall: { title: "general-purpose: Edit a.txt" } }]);
});

test("loading replays a long session in order, and one that is running up to its end", async ({
  box,
  model,
  editor,
}) => {
  const answers = Array.from({ length: 1500 }, (_, index) => `${index} `);
  const opening = { sessionId: storeShortSession(box, "Long", { answers }), cwd: box.project, mcpServers: [] };
  await editor.initialize();
  await editor.agent.request("session/load", opening);
  await expect.poll(() => editor.text()).toBe(answers.join(""));

  model.script({ text: "Half", hold: never });
  const turn = editor.say(opening.sessionId, "More");
  await expect.poll(() => editor.text().endsWith("Half")).toBe(true);
  editor.updates.length = 0;
  await editor.agent.request("session/load", opening);
  expect(await turn).toBe("cancelled");
  await expect.poll(() => editor.text()).toBe(`${answers.join("")}Half`);
});

test("an editor that lags behind a command never takes its change back", async ({ box, model, editor }) => {
  box.write({ "a.txt": "one\n", "b.txt": "one\n" });
  for (const name of ["a.txt", "b.txt"]) editor.buffers.set(join(box.project, name), "one\n");
  const append = call("Bash", { command: "echo more | tee -a a.txt b.txt" });
  const editOther = call("Edit", { file_path: "b.txt", old_string: "one", new_string: "two" });
  model.script(call("Read", { file_path: "a.txt" }), append, edit, editOther, "Done.");
  await editor.say(await editor.start(files), "Go");
  expect([read(box), read(box, "b.txt")]).toEqual(["two\nmore\n", "one\nmore\n"]);
  expect(lastText(model)).toContain("save or reload");
});

test("links, selections and embedded text reach the model", async ({ box, model, editor }) => {
  box.write({ "my file.txt": "first\nsecond\nthird\n" });
  const uri = `${pathToFileURL(join(box.project, "my file.txt"))}#L2:2`;
  const prompt = [
    { type: "text", text: "Compare" },
    { type: "resource_link", name: "my file.txt", uri },
    { type: "resource", resource: { uri: "untitled:1", text: "scratch words" } },
  ];
  await editor.agent.request("session/prompt", { sessionId: await editor.start(), prompt });
  const sent = allText(model.requests[0]);
  for (const part of ["Compare @my file.txt#L2-2 @untitled:1", "second", "scratch words"]) expect(sent).toContain(part);
  expect(sent).not.toContain("third");
});

test("errors name their cause, and hanging up ends the process", async ({ box, model, editor }) => {
  const sessionId = await editor.start();
  const open = (method, params) => editor.agent.request(method, { mcpServers: [], cwd: box.project, ...params });
  await expect(open("session/new", { cwd: "relative" })).rejects.toThrow("absolute");
  await expect(open("session/load", { sessionId: "../x" })).rejects.toMatchObject({ code: -32002 });
  model.script({ status: 401, body: { error: { message: "Bad key" } } });
  await expect(editor.say(sessionId, "Hello")).rejects.toThrow("Bad key");
  await expect(open("session/load", { sessionId, cwd: box.home })).rejects.toThrow("works in");
  editor.running.process.stdin.write("junk\n");
  expect(await editor.say(sessionId, "Hello")).toBe("end_turn");
  editor.running.process.stdin.end();
  expect(await once(editor.running.process, "exit")).toEqual([0, null]);

  box.env.WAVE_BASE_URL = undefined;
  await expect(new AcpEditor(box).start()).rejects.toMatchObject({
    code: -32000,
    message: expect.stringContaining("No model is connected"),
  });
});

test("the user's commands are offered and run, and what hooks and trust hold back is said", async ({
  box,
  model,
  editor,
}) => {
  box.writeSettings({ hooks: { Stop: [{ hooks: [{ type: "command", command: "echo No linter >&2; exit 1" }] }] } });
  box.write({
    ".claude/commands/fix.md": "---\ndescription: Fix it\nargument-hint: <number>\nallowed-tools: Bash\n---\nFix $0.",
  });
  const offered = () => of(editor, "available_commands_update").at(-1)?.availableCommands;
  const sessionId = await editor.start();
  await editor.say(sessionId, "/help");
  expect(editor.text()).toContain("- `/fix <number>`: Fix it");
  expect(offered()).toContainEqual({ name: "fix", description: "Fix it", input: { hint: "<number>" } });
  expect((await box.cli(["run", "/help"])).stdout).toBe(`${editor.text()}\n`);
  expect(model.requests).toEqual([]);

  box.write({ ".wave/commands/later.md": "Later." });
  await editor.say(sessionId, "/fix 42");
  expect(lastText(model)).toContain("Fix 42.");
  expect(editor.text("agent_thought_chunk")).toMatch(/fix\.md would allow.*Stop hook.*No linter/s);
  expect(offered().at(-1).name).toBe("later");
});
