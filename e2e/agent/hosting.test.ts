import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { anyRunning } from "../../agent/src/system/process-table.ts";
import { claudeLog, claudePath } from "../../agent/test/history/records.ts";
import { builtAgent } from "../src/harness.ts";
import { agentLog, smallAgent, smallAgentPath } from "../src/hosting.ts";
import { repositoryIn } from "../src/repository.ts";
import { Watcher } from "../src/watcher.ts";
import { allText, answerNext, call, install, lastText, never, outline, test } from "./fixtures.ts";

const small = { provider: "agent:small", model: "default" };

async function hosted(box, traits = [], more = {}, settings = {}) {
  box.writeSettings({ agents: { small: smallAgent(box, traits, more) }, ...settings });
  const running = box.stdio();
  return Object.assign(await Watcher.create(running.client, { cwd: box.project, model: small }), { running });
}

const ask = (chat, method, params = {}) => chat.client.request(method, { sessionId: chat.sessionId, ...params });
const lastPrompt = (box) => agentLog(box, "session/prompt").at(-1).texts;
const problemOf = (chat) => chat.items.findLast(({ type }) => type === "notice").problem;
const read = (box, name) => readFileSync(join(box.project, name), "utf8");

async function expectNoProcess(box) {
  const groups = agentLog(box, "start").map(({ pid }) => pid);
  expect(groups).not.toEqual([]);
  await expect.poll(() => anyRunning(groups)).toBe(false);
}

describe("our client against our server", () => {
  const self = { provider: "agent:self", model: "default" };
  async function ourselves(box, model) {
    const env = { WAVE_BASE_URL: model.url, WAVE_MODEL: "scripted-1", WAVE_DISABLE_AUTO_MEMORY: "1" };
    // The child shares these settings, and must not host its default in turn.
    box.writeSettings({
      agent: "self",
      agents: { self: { command: process.execPath, args: [builtAgent, "acp"], env } },
    });
    const running = box.stdio();
    return Object.assign(await Watcher.create(running.client, { cwd: box.project, model: self }), { running });
  }

  test("a turn streams, asks, edits, can be undone, and goes on after a restart", async ({ box, model }) => {
    const chat = await ourselves(box, model);
    model.script(
      { reasoning: "Hmm.", text: "Writing.", ...call("Write", { file_path: "a.txt", content: "one\n" }) },
      call("Bash", { command: "touch b.txt" }),
      "Done.",
      "Again.",
    );
    await chat.send("Go");
    const edit = await answerNext(chat, { type: "once" });
    expect(edit).toMatchObject({ agent: "self", diff: { path: join(box.project, "a.txt"), added: 1 } });
    expect(await answerNext(chat, { type: "refuse" })).toMatchObject({ command: "touch b.txt" });
    await chat.idle();
    const rows = ["user: Go", "reasoning", "text: Writing.", "Write: done", "Bash: refused", "text: Done."];
    expect(outline(chat)).toEqual(rows);
    const { files } = await ask(chat, "changes/list");
    expect(files).toMatchObject([{ path: join(box.project, "a.txt"), kind: "added" }]);
    expect(files[0].doubt).toBeUndefined();

    await chat.running.kill("SIGKILL");
    const again = await Watcher.attach(box.stdio().client, chat.sessionId);
    await again.turn("More");
    expect(outline(again)).toEqual([...rows, "user: More", "text: Again."]);
    const { messages } = model.requests.at(-1);
    expect(messages.filter(({ role }) => role === "user").map(({ text }) => text)).toEqual(["Go", "More"]);
    expect(await ask(again, "changes/undo", { paths: [files[0].path] })).toEqual([]);
    expect(() => read(box, "a.txt")).toThrow();
  });

  test("a question that comes as buttons is put as a question", async ({ box, model }) => {
    const chat = await ourselves(box, model);
    const questions = [{ question: "Colour?", options: [{ label: "Red" }, { label: "Blue" }] }];
    model.script(call("AskUserQuestion", { questions }), "Done.");
    await chat.send("Paint");
    expect(await answerNext(chat, { type: "answers", answers: ["Blue"] })).toMatchObject({ agent: "self", questions });
    await chat.idle();
    expect(lastText(model)).toContain("Blue");
  });

  test("Stop keeps the words so far, and the session goes on", async ({ box, model }) => {
    const chat = await ourselves(box, model);
    model.script({ text: "Half", hold: never }, "Whole.");
    await chat.send("Go");
    await chat.until(() => outline(chat).includes("text: Half"));
    await ask(chat, "session/stop");
    await chat.idle();
    await chat.turn("On");
    expect(outline(chat)).toEqual(["user: Go", "text: Half", "notice: stopped", "user: On", "text: Whole."]);
  });
});

test("rows, plans and changes are recorded, and a file that no call named is in doubt", async ({ box }) => {
  box.write({ "notes.txt": "old\n" });
  const chat = await hosted(box, ["banner"]);
  await chat.turn("work");
  const rows = ["Edit: done", "Read: done", "TodoWrite: done", "reasoning", "text: All done.", "user: work"];
  expect(outline(chat).sort()).toEqual(rows);
  expect(chat.state).toMatchObject({ todos: [{ content: "Edit the notes" }], context: { tokens: 500, limit: 2000 } });
  expect(chat.items.find(({ name }) => name === "Edit").detail.diff.hunks[0].lines).toEqual(["-old", "+new"]);
  expect(outline(await Watcher.attach(box.stdio().client, chat.sessionId)).sort()).toEqual(rows);

  const { files } = await ask(chat, "changes/list");
  expect(files.map(({ doubt }) => doubt)).toEqual([undefined, "uncertain"]);
  await ask(chat, "changes/undo", { paths: files.map(({ path }) => path) });
  expect([read(box, "notes.txt"), read(box, "untold.txt")]).toEqual(["old\n", "nobody said\n"]);
  await chat.turn("next");
  expect(lastPrompt(box)[0]).toMatch(/undid.*notes\.txt/s);
  expect(lastPrompt(box)[0]).not.toContain("All done");
  expect(agentLog(box, "start")).toHaveLength(1);
});

test("in a worktree its work is guarded, listed as waiting, found by search and rewound", async ({ box }) => {
  repositoryIn(box, { "notes.txt": "old\n" });
  box.writeSettings({ agents: { small: smallAgent(box) } });
  const chat = await Watcher.create(box.stdio().client, { cwd: box.project, model: small, worktree: {} });
  const notes = () => readFileSync(join(chat.state.cwd, "notes.txt"), "utf8");
  await chat.turn("work");
  expect([notes(), read(box, "notes.txt")]).toEqual(["new\n", "old\n"]);
  await chat.turn(JSON.stringify({ kind: "edit", locations: [{ path: join(box.project, "notes.txt") }] }));
  expect(outline(chat).at(-1)).toBe("text: reject_once");
  await chat.send("deploy");
  await chat.until(() => chat.state.asks[0]);
  expect((await chat.client.request("session/list", {})).data).toMatchObject([{ waitingFor: "command" }]);
  await ask(chat, "session/stop");
  expect((await box.cli(["history", "search", "All done", "--json"])).stdout).toContain(chat.sessionId);
  await ask(chat, "rewind/apply", { promptId: chat.items[0].id, conversation: true, files: true });
  expect(notes()).toBe("old\n");
});

test("what an agent asks goes to the user, unless a rule settles it", async ({ box }) => {
  const chat = await hosted(box);
  await chat.send("deploy");
  expect(await answerNext(chat, { type: "always" })).toMatchObject({ rules: ["Allow for this session"] });
  await chat.idle();
  await chat.send("peek");
  expect(await answerNext(chat, { type: "refuse" })).toMatchObject({ path: join(box.project, ".env") });
  await chat.idle();
  box.writeSettings({
    agents: { small: smallAgent(box) },
    permissions: { allow: ["Bash(make *)"], deny: ["Read(.env)"] },
  });
  await chat.turn("deploy");
  await chat.turn("peek");
  expect(outline(chat).filter((row) => !row.startsWith("user"))).toEqual([
    ...["Bash: done", "text: allow_always", "Read: refused", "text: reject_once"],
    ...["Bash: done", "text: allow_once", "Read: refused", "text: reject_once"],
  ]);
});

test("a call is judged, and shown, by all that the agent says of it", async ({ box }) => {
  const permissions = { allow: ["Bash(make *)"], deny: ["WebFetch(domain:evil.example)", "Bash(rm *)"] };
  const chat = await hosted(box, [], {}, { permissions });
  const run = (rawInput) => JSON.stringify({ kind: "execute", rawInput });
  for (const [message, heard] of [
    [JSON.stringify({ kind: "fetch", rawInput: { url: "https://evil.example/a" } }), "reject_once"],
    [run({ command: ["rm", "-rf", "a b"] }), "reject_once"],
    [run({ command: ["/bin/bash", "-lc", "make all"] }), "allow_once"],
  ]) {
    await chat.turn(message);
    expect(outline(chat).at(-1)).toBe(`text: ${heard}`);
  }
  for (const [message, shown] of [
    [run({ command: ["python", "-c", "make all"] }), { command: "python -c 'make all'" }],
    [run({ command: "touch a", workdir: box.home }), { command: `cd ${box.home} && touch a` }],
    [JSON.stringify({ rawInput: { path: "a", to: "them" } }), { preview: expect.stringContaining("them") }],
  ]) {
    await chat.send(message);
    expect(await answerNext(chat, { type: "refuse" })).toMatchObject(shown);
    await chat.idle();
  }
});

test("a patch of several files is shown whole, before and after", async ({ box }) => {
  const chat = await hosted(box);
  const paths = ["a.txt", "b.txt"].map((name) => join(box.project, name));
  const content = paths.map((path) => ({ type: "diff", path, oldText: "old\n", newText: "new\n" }));
  await chat.send(JSON.stringify({ kind: "edit", content }));
  const { diff, moreDiffs } = await answerNext(chat, { type: "once" });
  await chat.idle();
  expect([diff, ...moreDiffs].map(({ path }) => path)).toEqual(paths);
  expect(chat.items.flatMap(({ detail }) => detail?.diff.path ?? [])).toEqual(paths);
});

test("a mode that is no longer offered stops nothing, and a loaded session's is not taken for the default", async ({
  box,
}) => {
  const chat = await hosted(box, [], { idleSeconds: 0.01 }, { env: { LEFT_IN: "plan" } });
  await ask(chat, "session/configure", { agentMode: "dropped" });
  await chat.turn("one");
  await expectNoProcess(box);
  await chat.turn("two");
  expect(outline(chat)).toEqual(["user: one", "text: Heard one", "user: two", "text: Heard two"]);
  expect(await chat.client.request("agent/offers", { id: "small" })).toMatchObject({ mode: "build" });
});

test("its modes, models and commands can be picked, and its plan approved", async ({ box }) => {
  const chat = await hosted(box, ["late"]);
  expect(await chat.client.request("agent/offers", { id: "small" })).toMatchObject({
    mode: "build",
    modes: [{ name: "Build" }, { name: "Think" }],
    models: [{ id: "quick" }, { id: "deep" }],
    commands: [{ name: "audit" }],
  });
  await ask(chat, "session/configure", { agentMode: "plan" });
  await chat.send("/model deep");
  await chat.send("propose");
  expect(await answerNext(chat, { type: "approvePlan", mode: "default" })).toMatchObject({ plan: "1. Do it." });
  await chat.idle();
  expect(chat.state.agent).toMatchObject({ name: "Small", mode: "build" });
  await chat.turn("/audit src");
  expect(lastPrompt(box)).toEqual(["/audit src"]);
  expect(agentLog(box, "session/set_mode")).toMatchObject([{ mode: "plan" }]);
  expect(agentLog(box, "session/set_config_option")).toMatchObject([{ model: "deep" }]);
  await expect(chat.send("/compact")).rejects.toMatchObject({ code: "nothingToCompact" });
});

test("a session passes from a model to an agent and back with its history", async ({ box, model }) => {
  box.write({ "notes.txt": "old\n" });
  box.writeSettings({ agents: { small: smallAgent(box) } });
  const chat = await Watcher.create(box.stdio().client, { cwd: box.project });
  const ours = chat.state.model;
  model.script("It is marzipan.", "Back again.");
  await chat.turn("What is it?");
  await ask(chat, "session/configure", { model: small });
  await chat.turn("work");
  expect(lastPrompt(box)).toEqual([expect.stringMatching(/What is it\?.*It is marzipan\./s), "work"]);

  await ask(chat, "session/configure", { model: ours });
  await chat.turn("And now?");
  expect(chat.state.agent).toBeNull();
  expect(allText(model.requests.at(-1))).toMatch(/marzipan.*All done\..*And now\?.*Another agent/s);

  await ask(chat, "session/configure", { model: small });
  await chat.turn("last");
  expect(lastPrompt(box)[0]).toMatch(/And now\?.*Back again\./s);
  expect(lastPrompt(box)[0]).not.toContain("marzipan");
});

test("after a rewind and in a fork, the agent gets a new session with what is left", async ({ box }) => {
  const chat = await hosted(box);
  await chat.turn("one");
  await chat.turn("two");
  await ask(chat, "rewind/apply", { promptId: chat.items.at(-2).id, conversation: true, files: false });
  await chat.turn("three");
  expect(lastPrompt(box)[0]).toMatch(/Heard one\n<\/assistant>\n<\/conversation>/);
  const fork = await Watcher.attach(chat.client, (await ask(chat, "session/fork")).sessionId);
  await fork.turn("four");
  expect(lastPrompt(box)[0]).toContain("Heard three");
  expect(agentLog(box, "session/new")).toHaveLength(3);
});

test.for([
  [[], []],
  [["plain"], []],
  [["forgetful"], ["notice: agentForgot"]],
])("an idle agent ends, and the next message takes the session up again: %j", async ([traits, notices], { box }) => {
  const chat = await hosted(box, traits, { idleSeconds: 0.01 });
  await chat.turn("one");
  await expectNoProcess(box);
  await chat.turn("two");
  expect(outline(chat)).toEqual(["user: one", "text: Heard one", "user: two", ...notices, "text: Heard two"]);
  expect(lastPrompt(box)).toEqual(traits.length > 0 ? [expect.stringContaining("Heard one"), "two"] : ["two"]);
});

test("an agent on PATH is found, becomes the default, gets none of our keys and resumes from History", async ({
  box,
}) => {
  install(box, { "claude-agent-acp": `exec "${process.execPath}" "${smallAgentPath}"` });
  box.write({ [claudePath("abc-1")]: claudeLog(box.project, "Why is it slow?", "An index is missing.") }, box.home);
  box.writeSettings({
    env: { OPENAI_API_KEY: "sk-from-our-settings", ANTHROPIC_BASE_URL: "http://127.0.0.1:1/ours", COLOUR: "teal" },
  });
  const { client } = box.stdio({ AGENT_LOG: join(box.root, "agent.log"), WAVE_API_KEY: "sk-of-the-gateway" });
  expect((await client.request("setup/get", {})).agents).toContainEqual({
    id: "claude-code",
    name: "Claude Code",
    command: "claude-agent-acp",
  });
  const ref = { source: "claude-code", id: "abc-1", cwd: box.project, inPlace: true };
  const chat = await Watcher.attach(client, (await client.request("history/continue", ref)).sessionId);
  await chat.turn("more");
  expect(outline(chat)).toEqual([
    "user: Why is it slow?",
    "text: An index is missing.",
    "user: more",
    "text: Heard more",
  ]);
  expect(agentLog(box, "session/load")).toMatchObject([{ sessionId: "abc-1" }]);
  expect(lastPrompt(box)).toEqual(["more"]);
  const [{ env }] = agentLog(box, "start");
  expect(env.COLOUR).toBe("teal");
  expect(JSON.stringify(env)).not.toMatch(/sk-|\/ours/);

  await client.request("agent/use", { id: "claude-code" });
  expect((await client.request("setup/get", {})).model).toEqual({ provider: "agent:claude-code", model: "default" });
});

test("run --agent refuses what would prompt, and a folder's agent waits for trust", async ({ box }) => {
  box.write({ ".wave/settings.json": JSON.stringify({ agents: { small: smallAgent(box) } }) });
  const untrusted = await box.cli(["run", "--agent", "small", "deploy"]);
  expect(untrusted).toMatchObject({ code: 1, stderr: expect.stringMatching(/wavedeck trust.*no agent "small"/s) });
  await box.cli(["trust"]);
  expect(await box.cli(["run", "--agent", "small", "deploy"])).toMatchObject({ code: 0, stdout: "reject_once\n" });
  const bypassing = await box.cli(["run", "--continue", "--permission-mode", "bypassPermissions", "deploy"]);
  expect(bypassing).toMatchObject({ code: 0, stdout: "allow_once\n" });
  await expectNoProcess(box);
});

test("an agent does not start among settings of its own that a folder brings, until they are trusted", async ({
  box,
}) => {
  box.writeSettings({ agents: { opencode: smallAgent(box), gemini: { command: "no-such-agent" } } });
  box.write({ ".git/HEAD": "", ".opencode/plugin/a.js": "", ".gemini/settings.json": "{}", "sub/a.txt": "" });
  const { client } = box.stdio();
  const cwd = join(box.project, "sub");
  const chat = await Watcher.create(client, { cwd, model: { provider: "agent:opencode", model: "default" } });
  await expect(chat.send("hi")).rejects.toMatchObject({ code: "agentUntrusted" });
  expect(agentLog(box, "start")).toEqual([]);
  const { waiting, digest } = (await client.request("settings/get", { cwd })).trust;
  expect(waiting).toMatchObject([{ value: "Small: ../.opencode" }]);
  await client.request("trust/accept", { cwd, digest });
  await chat.turn("hi");
  expect(outline(chat).at(-1)).toBe("text: Heard hi");
});

describe("an agent that", () => {
  test("is missing is refused while the sender has the text", async ({ box }) => {
    const chat = await hosted(box, [], { command: "no-such-agent" });
    await expect(chat.send("hi")).rejects.toThrow("needs the program no-such-agent");
  });

  test.for([
    ["signedOut", "agentSignedOut", /Small is not signed in.*small login/],
    ["dies", "agentFailed", /exited with code 2.*last output:\nNo such option: --acp$/s],
    ["babbles", "agentFailed", /something other than the Agent Client Protocol.*blah blah/s],
    ["mute", "agentSilent", /said nothing for 3 s/],
  ])("cannot start (%s) says why, and later gets the message", async ([trait, code, message], { box }) => {
    const chat = await hosted(box, [trait], trait === "mute" ? { silenceSeconds: 3 } : {});
    await chat.turn("the task");
    expect(problemOf(chat)).toEqual({ code, message: expect.stringMatching(message) });
    if (trait !== "mute") await expectNoProcess(box);
    box.writeSettings({ agents: { small: smallAgent(box) } });
    await chat.turn("again");
    expect(lastPrompt(box)).toEqual([expect.stringContaining("the task"), "again"]);
  });

  test("crashes or runs out of quota keeps what it said, and is started anew", async ({ box }) => {
    box.env.LOGIN_TOKEN = "from-the-terminal";
    const chat = await hosted(box);
    await chat.turn("crash");
    expect(outline(chat)).toEqual(["user: crash", "Bash: interrupted", "text: Half a", "notice: agentFailed"]);
    expect(problemOf(chat).message).toMatch(/exited with code 3.*panic: out of cheese \[key hidden\] \[key hidden\]/s);
    await expectNoProcess(box);
    await chat.turn("quota");
    expect(problemOf(chat).message).toContain("The daily quota is used up");
    expect(agentLog(box, "session/load")).toHaveLength(1);
    // It may have stored neither message.
    await chat.turn("again");
    expect(lastPrompt(box)).toEqual([expect.stringMatching(/crash.*quota/s), "again"]);
    await chat.turn("more");
    expect(lastPrompt(box)).toEqual(["more"]);
  });

  test("obeys Stop lives on, and one that ignores it is ended", async ({ box }) => {
    const chat = await hosted(box);
    for (const [word, row] of [
      ["wait", "text: Waiting"],
      ["deploy", "Bash: waiting"],
      ["hang", "text: Hmm"],
    ]) {
      await chat.send(word);
      await chat.until(() => outline(chat).includes(row));
      await ask(chat, "session/stop");
      await chat.idle();
      expect([outline(chat).at(-1), chat.state.asks]).toEqual(["notice: stopped", []]);
    }
    expect(agentLog(box, "start")).toHaveLength(1);
    await expectNoProcess(box);
  });

  test.for(["us", "it"])(
    "is running a command when a kill ends %s leaves the row, and no process",
    async (victim, { box }) => {
      const chat = await hosted(box);
      await chat.send("serve");
      await expect.poll(() => readFileSync(box.transcriptPath(chat.sessionId), "utf8")).toContain("make serve");
      const [{ pid, helper }] = agentLog(box, "serve");
      if (victim === "us") await chat.running.kill("SIGKILL");
      else process.kill(pid, "SIGKILL");
      await expect.poll(() => anyRunning([pid, helper])).toBe(false);
      if (victim === "it") await chat.idle();
      const again = await Watcher.attach(box.stdio().client, chat.sessionId);
      await again.turn("on");
      const notice = victim === "us" ? "notice: interrupted" : "notice: agentFailed";
      expect(outline(again)).toEqual(["user: serve", "Bash: interrupted", notice, "user: on", "text: Heard on"]);
    },
  );
});
