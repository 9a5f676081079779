import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Watcher } from "../src/watcher.ts";
import { allText, call, gate, lastText, never, outline, test } from "./fixtures.ts";

test("a turn streams, calls tools side by side and counts its tokens", async ({ box, model, chat }) => {
  box.write({ "a.txt": "alpha\n", "b.txt": "beta\n" });
  const read = (file_path) => ({ name: "Read", input: { file_path } });
  model.script(
    { reasoning: "Both files.", calls: [read("a.txt"), read("b.txt")], usage: { input: 100, output: 10 } },
    { text: ["Alpha ", "and beta."], usage: { input: 150, output: 5 } },
  );
  await chat.turn("Read both");
  expect(outline(chat)).toEqual(["user: Read both", "reasoning", "Read: done", "Read: done", "text: Alpha and beta."]);
  expect(model.requests[1].messages.slice(-2).map(({ text }) => text)).toEqual([
    expect.stringContaining("alpha"),
    expect.stringContaining("beta"),
  ]);
  expect(chat.state).toMatchObject({ title: "Read both", usage: { input: 250, output: 15 }, context: { tokens: 155 } });
  const reopened = await Watcher.attach(box.stdio().client, chat.sessionId);
  expect(reopened.items).toEqual(chat.items);
  expect(reopened.state).toEqual(chat.state);
});

test("the system prompt and the tool schemas stay within 4,000 tokens", async ({ box, model, chat }) => {
  box.writeSettings({ autoMemoryEnabled: true });
  await chat.turn("Hi");
  const { body, messages } = model.requests[0];
  expect(Buffer.byteLength(messages[0].text + JSON.stringify(body.tools)) / 4).toBeLessThan(4000);
});

test("each request begins with the one before, also after a restart and a change of mode", async ({
  box,
  model,
  agent,
  chat,
}) => {
  box.write({ "a.txt": "one\n", "AGENTS.md": "Use tabs." });
  model.script({ reasoning: "Look.", ...call("Read", { file_path: "a.txt" }) }, "Read it.");
  await chat.turn({ text: "Look", files: ["a.txt"] });
  await agent.kill("SIGKILL");
  box.write({ "a.txt": "two\n", "new.txt": "" });
  const again = await Watcher.attach(box.stdio().client, chat.sessionId);
  await again.client.request("session/configure", { sessionId: chat.sessionId, mode: "plan" });
  await again.turn("Again");
  expect(model.requests).toHaveLength(3);
  for (const [index, { body }] of model.requests.slice(1).entries()) {
    const { messages, tools } = model.requests[index].body;
    expect(JSON.stringify(body.messages.slice(0, messages.length))).toBe(JSON.stringify(messages));
    expect(body.tools).toEqual(tools);
  }
  expect(model.requests[0].messages[0].text).toContain("Use tabs.");
});

test("CLAUDE.md stands in for AGENTS.md, but a link to a file outside is not read", async ({ box, model, chat }) => {
  box.write({ "CLAUDE.md": "\uFEFFPrefer small commits.\r\n" });
  box.write({ "private.txt": "my diary" }, box.home);
  symlinkSync(join(box.home, "private.txt"), join(box.project, "AGENTS.md"));
  await chat.turn("Hi");
  expect(allText(model.requests[0])).toContain("\nPrefer small commits.");
  expect(allText(model.requests[0])).not.toContain("my diary");
});

test("Stop keeps the words so far, and the session goes on", async ({ model, chat }) => {
  model.script({ text: "Half a", hold: never }, "Whole.");
  await chat.send("Go");
  await chat.until(() => chat.items[1]?.text === "Half a");
  await chat.client.request("session/stop", { sessionId: chat.sessionId });
  await chat.idle();
  await chat.turn("Go on");
  expect(outline(chat)).toEqual(["user: Go", "text: Half a", "notice: stopped", "user: Go on", "text: Whole."]);
  expect(allText(model.requests[1])).toMatch(/Half a[\s\S]*cut off/);
});

test("Stop ends a running command and answers the calls behind it", async ({ box, model, chat }) => {
  await chat.client.request("session/configure", { sessionId: chat.sessionId, mode: "bypassPermissions" });
  const bash = (command) => ({ name: "Bash", input: { command } });
  model.script({ calls: [bash("echo started; sleep 600"), bash("touch ran")] });
  await chat.send("Go");
  await chat.until(() => chat.items[1]?.text.includes("started"));
  await chat.client.request("session/stop", { sessionId: chat.sessionId });
  await chat.idle();
  await chat.turn("Next");
  expect(outline(chat).slice(1)).toEqual([
    "Bash: interrupted",
    "Bash: interrupted",
    "notice: stopped",
    "user: Next",
    "text: OK",
  ]);
  expect(existsSync(join(box.project, "ran"))).toBe(false);
});

test("queued messages wait their turn, can be taken back, and are not doubled by a retry", async ({ model, chat }) => {
  const { client, sessionId } = chat;
  const reply = gate();
  model.script({ text: "First.", hold: reply.opened }, "Third.");
  await chat.send("one", { id: "m1" });
  for (const [id, text] of [
    ["m1", "one"],
    ["m2", "two"],
    ["m3", "three"],
    ["m3", "three"],
  ])
    await chat.send(text, { id });
  expect(await client.request("queue/take", { sessionId, id: "m2" })).toEqual({ text: "two" });
  reply.open();
  await chat.until(() => chat.items.length === 4 && chat.state.activity === "idle");
  await chat.send("one", { id: "m1" });
  expect(outline(chat)).toEqual(["user: one", "text: First.", "user: three", "text: Third."]);
  expect(model.requests).toHaveLength(2);
  await expect(client.request("queue/take", { sessionId, id: "m3" })).rejects.toMatchObject({ code: "notFound" });
});

test("a steering message reaches the model before the calls that it would make pointless", async ({
  box,
  model,
  chat,
}) => {
  const reply = gate();
  model.script({ ...call("Write", { file_path: "a.txt", content: "x" }), hold: reply.opened }, "Understood.");
  await chat.send("Write it");
  await model.request(0);
  await chat.send("No, wait", { id: "m2" });
  await chat.client.request("queue/steer", { sessionId: chat.sessionId, id: "m2" });
  reply.open();
  await chat.until(() => chat.items.length === 4 && chat.state.activity === "idle");
  expect(outline(chat)).toEqual(["user: Write it", "Write: interrupted", "user: No, wait", "text: Understood."]);
  expect(existsSync(join(box.project, "a.txt"))).toBe(false);
});

test("after Stop the queue waits, until the user sends one of its messages", async ({ model, chat }) => {
  const { client, sessionId } = chat;
  model.script({ hold: never });
  await chat.send("one");
  await model.request(0);
  await chat.send("two", { id: "m2" });
  await client.request("session/stop", { sessionId });
  await chat.until(() => outline(chat).includes("notice: stopped") && chat.state.activity === "idle");
  expect(chat.state.queue).toMatchObject([{ id: "m2" }]);
  await client.request("queue/steer", { sessionId, id: "m2" });
  await chat.until(() => outline(chat).at(-1) === "text: OK");
  expect(chat.state.queue).toEqual([]);
});

test("a shell command's output joins the conversation, and /clear starts afresh", async ({ model, chat }) => {
  await chat.turn({ text: "echo from-$((1+1)); exit 3", shell: true });
  expect(chat.items[0]).toMatchObject({ type: "shell", status: "failed", exitCode: 3 });
  expect(model.requests).toHaveLength(0);
  await chat.turn("Why?");
  expect(allText(model.requests[0])).toContain("from-2");
  await chat.turn("/clear");
  await chat.turn("/usr/bin is a path");
  expect(model.requests[1].messages.slice(1)).toEqual([{ role: "user", text: "/usr/bin is a path" }]);
  expect(outline(chat)).toContain("user: Why?");
});

test("the model can change mid-session, also to another provider's format", async ({ box, model, chat }) => {
  const { client, sessionId } = chat;
  box.write({ "a.txt": "alpha" });
  model.script({ reasoning: "Hm.", ...call("Read", { file_path: "a.txt" }) });
  await chat.turn("Read");
  await chat.send("/model scripted-2");
  await chat.turn("Same provider");
  expect(model.requests.at(-1).body.model).toBe("scripted-2");
  for (const api of ["anthropic", "openai-responses", "openai-chat"]) {
    await client.request("provider/save", {
      provider: { id: api, name: api, api, baseURL: model.url },
      models: [],
      model: "other",
    });
    await client.request("session/configure", { sessionId, model: { provider: api, model: "other" } });
    model.script({ reasoning: "Hm.", ...call("Read", { file_path: "a.txt" }) });
    await chat.turn(`Now ${api}`);
    expect(outline(chat).at(-1)).toBe("text: OK");
    expect(model.requests.at(-1).api).toBe(api);
    expect(allText(model.requests.at(-1))).toContain("Same provider");
  }
});

test("a retry shows a countdown and leaves nothing of the cut reply", async ({ model, chat }) => {
  model.script({ text: "Cut sh", cut: true }, "Whole.");
  const retry = chat.until(() => chat.state.retry);
  await chat.turn("Go");
  expect(await retry).toMatchObject({ attempt: 1, problem: { code: "cutOff" } });
  expect(outline(chat)).toEqual(["user: Go", "text: Whole."]);
  expect(chat.state.retry).toBeNull();
});

test("bad calls are explained to the model, and endless repeats are stopped", async ({ model, chat }) => {
  model.script(call("Nope", {}), call("Read", "{oops"), call("Read", { file_path: 7 }));
  model.otherwise(call("Read", { file_path: "missing.txt" }));
  await chat.turn("Go");
  const results = model.requests[3].messages.filter(({ role }) => role === "tool").map(({ text }) => text);
  expect(results).toEqual([
    expect.stringContaining("no tool named Nope"),
    expect.stringContaining("not valid JSON"),
    expect.stringContaining("file_path"),
  ]);
  expect(outline(chat).at(-1)).toBe("notice: looping");
});

test("images and attachments reach the model and stay out of the transcript", async ({ box, model, chat }) => {
  const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
  const put = (name, mediaType, base64) => chat.client.request("attachment/put", { name, mediaType, base64 });
  const attachments = [
    await put("dot.png", "image/png", png),
    await put("log.txt", "text/plain", btoa("disk on fire")),
  ];
  await chat.turn({ text: "See", attachments });
  expect(JSON.stringify(model.requests[0].body)).toContain(png);
  expect(lastText(model)).toContain("disk on fire");
  expect(readFileSync(box.transcriptPath(chat.sessionId), "utf8")).not.toContain(png);
});

test("a message that cannot be answered is refused and not stored", async ({ box, chat }) => {
  await expect(chat.send("  ")).rejects.toMatchObject({ code: "invalid" });
  await expect(chat.send("word ".repeat(400_000))).rejects.toMatchObject({ code: "tooLarge" });
  await expect(chat.send("/compact")).rejects.toMatchObject({ code: "nothingToCompact" });
  rmSync(box.project, { recursive: true });
  await expect(chat.send("Hi")).rejects.toMatchObject({ code: "folderMissing" });
  expect(await chat.client.request("session/list", {})).toEqual({ data: [], nextCursor: null });
});

test("a message meant to steer a stopped turn does not overtake a newer one", async ({ model, chat }) => {
  model.script({ hold: never });
  await chat.send("one");
  await model.request(0);
  await expect(chat.send("word ".repeat(400_000), { steer: true })).rejects.toMatchObject({ code: "tooLarge" });
  await chat.send("old", { steer: true });
  await chat.client.request("session/stop", { sessionId: chat.sessionId });
  await chat.send("new");
  expect((await model.request(1)).messages.at(-1).text).toMatch(/new$/);
});

test("a session in a subfolder gets the repository's instructions too", async ({ box, model }) => {
  box.write({ ".git/HEAD": "", "AGENTS.md": "Outer rule.", "pkg/CLAUDE.md": "Inner rule." });
  await box.cli(["run", "Hi", "--cwd", "pkg"]);
  expect(allText(model.requests[0])).toMatch(/Outer rule[\s\S]*Inner rule/);
});
