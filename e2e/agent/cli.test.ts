import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { finished, repositoryRoot } from "../src/harness.ts";
import { allText, call, lastText, never, test } from "./fixtures.ts";

test("help and version succeed, and wrong usage exits with 2", async ({ box }) => {
  expect(await box.cli(["--version"])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/) });
  expect(await box.cli(["--help"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/serve[\s\S]*run[\s\S]*stdio[\s\S]*doctor/),
  });
  const wrong = [
    ["run"],
    ["--nope"],
    ["run", "x", "--permission-mode", "yolo"],
    ["run", "x", "--continue", "--resume", "a"],
    ["serve", "--port", "x"],
  ];
  for (const args of wrong) expect(await box.cli(args)).toMatchObject({ code: 2, stdout: "" });
  expect(await box.cli(["docter"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("docter does not exist"),
  });
});

test("run prints the answer, or one JSON object, and continues a session", async ({ box, model }) => {
  model.script({ text: "One.", usage: { input: 10, output: 2 } }, "Two.", "Three.");
  const first = JSON.parse((await box.cli(["run", "First", "--json"])).stdout);
  expect(first).toEqual({
    sessionId: expect.any(String),
    cwd: box.project,
    text: "One.",
    usage: expect.objectContaining({ input: 10, output: 2 }),
  });
  expect(await box.cli(["run", "-", "--continue"], { input: "Second" })).toEqual({
    code: 0,
    stdout: "Two.\n",
    stderr: "",
  });
  await box.cli(["run", "Third", "--resume", first.sessionId, "--model", "scripted-2"]);
  expect(allText(model.requests[2])).toMatch(/First\nOne.\nSecond\nTwo.\nThird$/);
  expect(model.requests[2].body.model).toBe("scripted-2");
});

test("run refuses what would prompt, and a mode given once is not kept", async ({ box, model }) => {
  const write = (file_path) => call("Write", { file_path, content: "x" });
  model.script(write("a.txt"), "Done.", write("b.txt"));
  await box.cli(["run", "Go", "--permission-mode", "acceptEdits"]);
  const second = await box.cli(["run", "Go", "--continue"]);
  expect(["a.txt", "b.txt"].map((name) => existsSync(join(box.project, name)))).toEqual([true, false]);
  expect(second.stderr).toContain("Refused: Write b.txt");
  expect(lastText(model)).toContain("nobody is here to answer");
});

test("a prompt that starts with ! is text to a program", async ({ box, model }) => {
  await box.cli(["run", "!touch made"]);
  expect(lastText(model)).toBe("!touch made");
  expect(existsSync(join(box.project, "made"))).toBe(false);
});

test("children get the user's environment and no NODE_ENV", async ({ box, model }) => {
  box.writeSettings({ env: { FROM_FILE: "file" } });
  model.script(call("Bash", { command: "echo $FROM_SHELL/$FROM_FILE/$NODE_ENV/" }));
  await box.cli(["run", "Go", "--permission-mode", "bypassPermissions"], { env: { FROM_SHELL: "shell" } });
  expect(lastText(model)).toContain("shell/file//");
});

test("a turn that fails exits with 1 and says why", async ({ box, model }) => {
  model.script({ status: 401, body: { error: { message: "No." } } }, { text: "Cut", finish: "length" }, "");
  for (const code of ["unauthorized", "outputLimit", "emptyReply"]) {
    const result = await box.cli(["run", "Go", "--json"]);
    expect([result.code, JSON.parse(result.stdout).error.code]).toEqual([1, code]);
  }
  const failure = (text) => ({ code: 1, stdout: "", stderr: expect.stringContaining(text) });
  expect(await box.cli(["run", "Go"], { env: { WAVE_BASE_URL: undefined } })).toEqual(failure("No model is connected"));
  expect(await box.cli(["run", "Go", "--cwd", "nowhere"])).toEqual(failure("does not exist"));
  expect(await box.cli(["run", "Go", "--resume", "../x"])).toEqual(failure("not a session id"));
  expect(await box.cli(["run", "Go", "--continue", "--cwd", box.home])).toEqual(failure("no session to continue"));
});

test.skipIf(process.platform === "win32")("Ctrl+C stops the turn and exits with 130", async ({ box, model }) => {
  model.script({ hold: never });
  const running = box.start(["run", "Go"]);
  await model.request(0);
  running.process.kill("SIGINT");
  expect((await finished(running)).code).toBe(130);
});

test("doctor passes a working set-up and names what is wrong with another", async ({ box }) => {
  expect(await box.cli(["doctor"])).toMatchObject({ code: 0, stdout: expect.stringMatching(/ok +Model +scripted-1/) });
  const { code, stdout } = await box.cli(["doctor"], { env: { WAVE_MODEL: undefined, WAVE_MAX_INPUT_TOKENS: "lots" } });
  expect(code).toBe(1);
  expect(stdout).toMatch(/FAIL Settings +WAVE_MAX_INPUT_TOKENS[\s\S]*FAIL Model +No model is chosen/);
});

test("a program drives the library's Agent, and ends by itself", async ({ box, model }) => {
  mkdirSync(join(box.project, "node_modules"));
  symlinkSync(repositoryRoot, join(box.project, "node_modules/wavedeck"), "junction");
  box.write({
    "main.mjs": `
      import { Agent } from "wavedeck";
      const kinds = new Set();
      const agent = await Agent.create({
        workdir: ".", baseURL: "${model.url}", apiKey: "sk-library-key", model: "chosen", maxTokens: 1024,
        language: "Spanish", defaultHeaders: { "X-App": "mine" },
        onEvent: (event) => kinds.add(event.type), onAsk: () => ({ type: "once" }),
      });
      const replies = await Promise.all([agent.sendMessage("One"), agent.sendMessage("Two").catch((error) => error.code)]);
      await agent.destroy();
      const refused = await Agent.create({ maxTokens: "many", modle: "x" }).catch((error) => error.message);
      console.log(JSON.stringify({ replies, kinds: [...kinds].sort(), refused }));`,
  });
  model.script(call("Bash", { command: "echo x > made" }), "Made.", { status: 401 });
  const { code, stdout, stderr } = await finished(box.spawn(process.execPath, ["main.mjs"]));
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(JSON.parse(stdout)).toMatchObject({
    replies: [{ text: "Made.", stopped: false }, "unauthorized"],
    kinds: ["append", "item", "state"],
    refused: expect.stringMatching(/maxTokens.*modle/),
  });
  expect(readFileSync(join(box.project, "made"), "utf8")).toBe("x\n");
  expect(model.requests[0]).toMatchObject({
    headers: { "x-app": "mine", authorization: "Bearer sk-library-key" },
    body: { model: "chosen", max_tokens: 1024 },
  });
  expect(allText(model.requests[0])).toContain("Reply in Spanish");
});
