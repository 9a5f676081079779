import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Watcher } from "../src/watcher.ts";
import { allText, answerNext, call, gate, lastText, never, outline, test } from "./fixtures.ts";

const delegate = (subagent_type, prompt = "Task") => call("Agent", { description: "Title", subagent_type, prompt });
const toolsOf = (request) => request.body.tools.map((tool) => tool.function.name);
const stepsOf = async ({ client, sessionId, items }, index = 1) =>
  outline({ items: await client.request("session/steps", { sessionId, itemId: items[index].id }) });

test("subagents run side by side, each with its own context, tools and model", async ({ box, model, chat }) => {
  box.writeSettings({ fastModel: "quick", models: { quick: { disableThinkingOptions: { enable_thinking: false } } } });
  box.write({
    "a.txt": "FILE TEXT\n",
    "AGENTS.md": "HOUSE RULES",
    ".claude/agents/critic.md": "---\ndescription: Judges: code\ntools: Read, Grep\nmodel: scripted-2\n---\nBE HARSH",
  });
  const usage = { input: 100, output: 10 };
  const finish = gate();
  model.script({ calls: [...delegate("Explore", "Find").calls, ...delegate("critic", "Judge").calls], usage });
  model.otherwise(({ messages, body }) => {
    if (body.model === "scripted-1") return { text: "Both done", usage };
    if (messages.length === 2) return { ...call("Read", { file_path: "a.txt" }), usage };
    return { text: `Report on ${messages[1].text}`, hold: finish.opened, usage };
  });
  await chat.send("THE USER'S WORDS");
  await chat.until(() => chat.items.filter(({ parent, text }) => parent && text.startsWith("Report")).length === 2);
  const midway = await Watcher.attach(chat.client, chat.sessionId);
  expect(midway.items.filter(({ parent }) => parent)).toMatchObject([{ streaming: true }, { streaming: true }]);
  finish.open();
  await midway.idle();

  const [explore, critic] = ["quick", "scripted-2"].map((id) => model.requests.find(({ body }) => body.model === id));
  expect([explore.body.enable_thinking, critic.body.enable_thinking]).toEqual([false, undefined]);
  expect(toolsOf(critic)).toEqual(["Read", "Grep"]);
  for (const name of ["Edit", "Write", "Agent", "AskUserQuestion"]) expect(toolsOf(explore)).not.toContain(name);
  expect(critic.messages[0].text).toMatch(/^BE HARSH.*HOUSE RULES/s);
  expect(allText(critic)).not.toContain("THE USER'S WORDS");
  const last = model.requests.at(-1);
  expect(last.messages.slice(-2).map(({ text }) => text)).toEqual(["Report on Find", "Report on Judge"]);
  expect(allText(last)).not.toContain("FILE TEXT");

  const restarted = await Watcher.attach(box.stdio().client, chat.sessionId);
  expect(outline(restarted).slice(1)).toEqual(["Agent: done", "Agent: done", "text: Both done"]);
  expect(await stepsOf(restarted, 2)).toEqual(["Read: done", "text: Report on Judge"]);
  expect(restarted.state).toMatchObject({ usage: { input: 600, output: 60 }, context: { tokens: 110 } });
});

test("its approvals reach the user, and its edits are in the review and can be undone", async ({
  box,
  model,
  chat,
}) => {
  box.write({ "a.txt": "one\n" });
  model.script(delegate(), call("Edit", { file_path: "a.txt", old_string: "one", new_string: "two" }), "Edited");
  await chat.send("Go");
  expect(await answerNext(chat, { type: "once" })).toMatchObject({ subagent: "general-purpose", diff: { added: 1 } });
  await chat.idle();
  expect(readFileSync(join(box.project, "a.txt"), "utf8")).toBe("two\n");
  const { client, sessionId } = chat;
  expect(JSON.stringify(await client.request("changes/list", { sessionId }))).toContain("a.txt");
  await client.request("rewind/apply", { sessionId, promptId: chat.items[0].id, conversation: true, files: true });
  expect(readFileSync(join(box.project, "a.txt"), "utf8")).toBe("one\n");
});

test("what a subagent has read does not let the main agent overwrite it", async ({ box, model }) => {
  box.write({ "a.txt": "one\n" });
  model.script(
    delegate(),
    call("Read", { file_path: "a.txt" }),
    "Seen",
    call("Write", { file_path: "a.txt", content: "" }),
  );
  await box.cli(["run", "--permission-mode", "acceptEdits", "Go"]);
  expect(readFileSync(join(box.project, "a.txt"), "utf8")).toBe("one\n");
});

test("Stop and a crash end it, keep its steps, and leave the session usable", async ({ box, agent, model, chat }) => {
  model.script(delegate(), { text: "Half", hold: never });
  await chat.send("Go");
  await chat.until(() => chat.items.some(({ text }) => text === "Half"));
  await chat.client.request("session/stop", { sessionId: chat.sessionId });
  await chat.idle();
  expect(outline(chat).slice(1)).toEqual(["Agent: interrupted", "text: Half", "notice: stopped"]);

  model.script(delegate(), call("Bash", { command: "touch made" }));
  await chat.send("Again");
  await chat.until(() => chat.state.asks[0]);
  await agent.kill("SIGKILL");
  const restarted = await Watcher.attach(box.stdio().client, chat.sessionId);
  expect([await stepsOf(restarted), await stepsOf(restarted, 4)]).toEqual([["text: Half"], ["Bash: interrupted"]]);
  await restarted.turn("Go on");
  expect(outline(restarted).at(-1)).toBe("text: OK");
});

test("a failure, a step limit, an unknown type and a deny rule are told to the model", async ({ box, model, chat }) => {
  box.writeSettings({ permissions: { deny: ["Agent(Plan)"] } });
  box.write({ ".wave/agents/brief.md": "---\ndescription: Brief\nmaxTurns: 1\n---\nBe brief." });
  model.script(delegate("nobody"), delegate("Plan"), delegate("brief"), call("Glob", { pattern: "*" }));
  model.script(delegate(), { status: 400, body: { error: { message: "No such luck" } } });
  await chat.turn("Go");
  expect(model.requests.at(-1).messages.flatMap(({ role, text }) => (role === "tool" ? text : []))).toEqual([
    expect.stringContaining("There are: Explore, Plan, general-purpose, Bash, brief"),
    expect.stringContaining("deny rule Agent(Plan)"),
    expect.stringContaining("all of its 1 steps"),
    expect.stringContaining("No such luck"),
  ]);
});

test("a file accepts edits only once trusted, and never bypasses permissions", async ({ box, model }) => {
  const agent = (mode) => `---\ndescription: x\npermissionMode: ${mode}\n---\nWork.`;
  box.write({ ".claude/agents/eager.md": agent("acceptEdits"), ".claude/agents/wild.md": agent("bypassPermissions") });
  const writes = async (type, name, ...flags) => {
    model.script(delegate(type), call("Write", { file_path: name, content: "x" }));
    await box.cli(["run", ...flags, "Go"]);
    return existsSync(join(box.project, name));
  };
  expect(await writes("eager", "a")).toBe(false);
  await box.cli(["trust"]);
  expect(await writes("eager", "b")).toBe(true);
  expect(await writes("wild", "c")).toBe(false);
  expect(await writes("Explore", "d", "--permission-mode", "acceptEdits")).toBe(false);
});

test("it starts with its skills, but not with one that only the user may start", async ({ box, model, chat }) => {
  box.write({ ".claude/agents/a.md": "---\nname: Code Reviewer\ndescription: x\nskills: style, deploy\n---\nWork." });
  box.write(
    {
      ".claude/CLAUDE.md": "MY HABITS",
      ".claude/skills/style/SKILL.md": "STYLE GUIDE",
      ".claude/skills/deploy/SKILL.md": "---\ndisable-model-invocation: true\n---\nDEPLOY NOW",
    },
    box.home,
  );
  model.script(delegate("Code Reviewer"));
  await chat.turn("Go");
  expect(allText(model.requests[1])).toMatch(/MY HABITS.*STYLE GUIDE.*deploy is not available/s);
});

test("it compacts its own context, and leaves the session's alone", async ({ box, model, chat }) => {
  box.writeSettings({ maxInputTokens: 20_000 });
  const long = (input) => ({
    text: "word ".repeat(4000),
    ...call("Glob", { pattern: `*${input}` }),
    usage: { input, output: 5000 },
  });
  model.script(delegate(), long(3000), long(14_000), "SUMMARY", "Report");
  await chat.turn("Go");
  expect(allText(model.requests[4])).toMatch(/Task.*SUMMARY/s);
  expect(model.requests[5].messages.map(({ text }) => text).slice(1)).toEqual(["Go", "", "Report"]);
  expect(outline(chat)).not.toContain("compaction");
});

test("a file's own hooks run for it alone, once trusted", async ({ box, model }) => {
  const hook = (command) =>
    `    - hooks:\n        - type: command\n          command: ${command}\n          timeout: 20\n`;
  const head = `description: x\nhooks:\n  PreToolUse:\n${hook("echo GUARDED >&2; exit 2")}  Stop:\n${hook("touch ended")}`;
  box.write({ ".claude/agents/guarded.md": `---\n${head}---\nWork.` });
  const run = async () => {
    const first = model.requests.length;
    model.script(delegate("guarded"), call("Glob", { pattern: "*" }), "Report", call("Glob", { pattern: "*" }));
    const { stderr } = await box.cli(["run", "Go"]);
    const guarded = [2, 4].map((step) => model.requests[first + step].messages.at(-1).text.includes("GUARDED"));
    return [stderr.includes("wavedeck trust"), ...guarded, existsSync(join(box.project, "ended"))];
  };
  expect(await run()).toEqual([true, false, false, false]);
  expect((await box.cli(["trust"])).stdout).toContain("touch ended");
  expect(await run()).toEqual([false, true, false, true]);
});

test("hooks hear it start, call and stop, and can send it back", async ({ box, model, chat }) => {
  const hook = (command) => [{ hooks: [{ type: "command", command }] }];
  const log = "cat >> log; echo >> log";
  const hooks = {
    SubagentStart: hook(log),
    PostToolUse: hook(log),
    SubagentStop: hook("test -e again || { touch again; echo 'Check twice' >&2; exit 2; }"),
  };
  box.writeSettings({ hooks });
  model.script(delegate("Plan"), call("Glob", { pattern: "*" }), "First", "Second");
  await chat.turn("Go");
  expect(model.requests[3].messages.at(-1).text).toContain("Check twice");
  expect(lastText(model)).toBe("Second");
  const heard = readFileSync(join(box.project, "log"), "utf8")
    .trim()
    .split(/\n+/)
    .map((line) => JSON.parse(line));
  expect(heard.map((input) => [input.hook_event_name, input.tool_name, input.agent_type])).toEqual([
    ["SubagentStart", undefined, "Plan"],
    ["PostToolUse", "Glob", "Plan"],
    ["PostToolUse", "Agent", undefined],
  ]);
});

test("Wave's Bash and vision subagents are there, and a Claude model's id needs no Claude", async ({ box, model }) => {
  box.write({ ".claude/agents/old.md": "---\ndescription: x\nmodel: claude-3-5-sonnet-20241022\n---\nWork." });
  const requestOf = async (type, env = {}) => {
    const first = model.requests.length;
    model.script(delegate(type));
    await box.cli(["run", "Go"], { env });
    const { body } = model.requests[first + 1];
    return [body.model, body.tools.map((tool) => tool.function.name)];
  };
  expect((await requestOf("Bash"))[1]).toEqual(["Bash", "BashOutput", "KillShell"]);
  expect(await requestOf("vision", { WAVE_VISION_MODEL: "seeing" })).toEqual(["seeing", ["Read"]]);
  expect((await requestOf("old"))[0]).toBe("scripted-1");
  await requestOf("vision");
  expect(lastText(model)).toContain("no subagent named vision");
});
