import { copyFileSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { finished, repositoryRoot } from "../src/harness.ts";
import { allText, call, lastText, test } from "./fixtures.ts";

async function runProgram(box, body) {
  mkdirSync(join(box.project, "node_modules"));
  symlinkSync(repositoryRoot, join(box.project, "node_modules/wavedeck"), "junction");
  box.write({
    "main.cjs": `const { Agent } = require("wavedeck");\n(async () => { ${body} })().then((result) => console.log(JSON.stringify(result ?? null)));`,
  });
  const { code, stdout, stderr } = await finished(box.spawn(process.execPath, ["main.cjs"]));
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return JSON.parse(stdout);
}

test("each wrong option is rejected by name", async ({ box }) => {
  const wrong = {
    apiKey: "",
    baseURL: "localhost:80",
    serverUrl: "ftp://host",
    fastModel: " ",
    maxInputTokens: "many",
    maxTokens: 0,
    permissionMode: "yes",
    defaultHeaders: { "Not a name": "x" },
    subagentHeaders: { Explore: { A: "two\nlines" } },
    trustProject: "yes",
    fetch: {},
    baseUrl: "http://host",
  };
  const messages = await runProgram(
    box,
    `return Promise.all(Object.entries(${JSON.stringify(wrong)}).map(([name, value]) => Agent.create({ [name]: value }).catch((error) => error.message)));`,
  );
  expect(messages).toEqual(Object.keys(wrong).map((name) => expect.stringContaining(name)));
});

test("trustProject holds for one agent, whose own fetch makes the requests", async ({ box, model }) => {
  box.env.WAVE_CUSTOM_HEADERS = "Authorization: Token abc";
  box.write({ ".wave/settings.json": '{"env":{"NAME":"ours"},"permissions":{"allow":["Bash"]}}' });
  model.script(call("Bash", { command: "printenv NAME" }));
  const result = await runProgram(
    box,
    `const headers = [];
     const spy = (url, init) => (headers.push(init.headers), fetch(url, init));
     const agent = await Agent.create({ trustProject: true, fetch: spy, defaultHeaders: { "X-App": "mine" } });
     await agent.sendMessage("Go");
     await agent.destroy();
     return { headers, own: agent.problems, next: (await Agent.create()).problems, leaked: "NAME" in process.env };`,
  );
  const sent = { "x-app": "mine", authorization: "Token abc" };
  expect(result).toMatchObject({ headers: [sent, sent], own: [], next: [{ code: "settings" }], leaked: false });
  expect(lastText(model)).toContain("ours");
});

test("maxInputTokens starts compaction", async ({ box, model }) => {
  model.script(
    { text: "word ".repeat(4000), usage: { input: 4000, output: 5000 } },
    { text: "word ".repeat(4000), usage: { input: 10_000, output: 5000 } },
    "A summary.",
  );
  await runProgram(
    box,
    `const agent = await Agent.create({ maxInputTokens: 16000, maxTokens: 1000 });
     for (const text of ["One", "Two", "Three"]) await agent.sendMessage(text);`,
  );
  expect(allText(model.requests.at(-1))).toContain("A summary.");
  expect(model.requests).toHaveLength(4);
});

test("the shipped types check a program, with no other package installed", async ({ box }) => {
  const installed = join(box.project, "node_modules/wavedeck");
  mkdirSync(join(installed, "dist"), { recursive: true });
  for (const file of ["package.json", "dist/package.json", "dist/index.js", "dist/index.d.ts", "dist/protocol.d.ts"]) {
    copyFileSync(join(repositoryRoot, file), join(installed, file));
  }
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", target: "es2022", types: [] };
  box.write({
    "tsconfig.json": JSON.stringify({ compilerOptions }),
    "main.mts": `
      import { Agent, type Item, ProblemError } from "wavedeck";
      const rows: Item[] = [];
      const agent = await Agent.create({
        permissionMode: "plan",
        onEvent: (event) => event.type === "item" && rows.push(event.item),
        onAsk: (ask) => (ask.type === "approval" && ask.diff ? { type: "once" } : { type: "refuse" }),
      });
      const tokens: number = (await agent.sendMessage("Hi")).usage.input;
      export const isQuota = (error: unknown) => error instanceof ProblemError && error.code === "quota" && tokens;
      // @ts-expect-error
      await Agent.create({ permissionMode: "yes" });
      // @ts-expect-error
      await Agent.create({ onAsk: () => ({ type: "answers" }) });`,
  });
  const tsc = join(repositoryRoot, "node_modules/typescript/bin/tsc");
  expect(await finished(box.spawn(process.execPath, [tsc]))).toMatchObject({ code: 0, stdout: "" });
});

test("subagentHeaders reach the requests of that type alone, over defaultHeaders", async ({ box, model }) => {
  const delegate = (subagent_type) => call("Agent", { subagent_type, prompt: "Task" });
  model.script(delegate("explore"), "Found", delegate("Plan"), "Planned");
  const seen = await runProgram(
    box,
    `const seen = [];
     const agent = await Agent.create({
       fetch: (url, init) => (seen.push(["X-Shared", "X-Type"].map((name) => new Headers(init.headers).get(name))), fetch(url, init)),
       defaultHeaders: { "X-Shared": "base" },
       subagentHeaders: { Explore: { "x-shared": "own", "X-Type": "Explore" } },
     });
     await agent.sendMessage("Go");
     await agent.destroy();
     return seen;`,
  );
  const base = ["base", null];
  expect(seen).toEqual([base, ["own", "Explore"], base, base, base]);
});

test("a folder's hooks run only for an agent that trusts it, from its start to its end", async ({ box }) => {
  const hooks = [{ hooks: [{ type: "command", command: "echo $HOOK_EVENT >> log" }] }];
  box.write({ log: "", ".wave/settings.json": JSON.stringify({ hooks: { SessionStart: hooks, SessionEnd: hooks } }) });
  const logs = await runProgram(
    box,
    `const logs = [];
    for (const trustProject of [false, true]) {
      const agent = await Agent.create({ trustProject });
      await agent.sendMessage("Go");
      await agent.destroy();
      await agent.destroy();
      logs.push(require("node:fs").readFileSync("log", "utf8"));
    }
    return logs;`,
  );
  expect(logs).toEqual(["", "SessionStart\nSessionEnd\n"]);
});

test("a message's own output limit holds for its turn alone", async ({ box, model }) => {
  await runProgram(
    box,
    `const agent = await Agent.create({ maxTokens: 1024 });
    await agent.sendMessage("Short", { maxTokens: 64 });
    await agent.sendMessage("Usual");
    await agent.destroy();`,
  );
  expect(model.requests.map(({ body }) => body.max_tokens)).toEqual([64, 1024]);
});
