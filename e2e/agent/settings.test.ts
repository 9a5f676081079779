import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { startScriptedModel } from "../src/scripted-model.ts";
import { Watcher } from "../src/watcher.ts";
import { allText, answerNext, call, channelsOf, gate, lastText, test } from "./fixtures.ts";

const set = (values) => Object.entries(values).map(([key, value]) => ({ key, action: "set", value }));
const json = (path) => JSON.parse(readFileSync(path, "utf8"));
const echo = (command) => call("Bash", { command });

/** Like a view: it asks again only when the agent says that something has changed. */
async function follow(client, cwd) {
  const seen = { view: undefined };
  const load = async () => {
    seen.view = await client.request("settings/get", { cwd });
  };
  client.on("setup/changed", () => void load().catch(() => {}));
  await load();
  return (pick) => expect.poll(() => pick(seen.view), { timeout: 15_000 });
}

test("a save reaches the next turn of every session, and leaves a running turn and its queue alone", async ({
  box,
  model,
  chat,
}) => {
  const { client } = chat;
  const picked = await Watcher.create(client, { cwd: box.project, model: { provider: "wave", model: "picked" } });
  const held = gate();
  model.script({ ...call("Glob", { pattern: "*" }), hold: held.opened });
  await chat.send("One");
  await model.request(0);
  await chat.send("Two");
  const changes = set({
    language: "Spanish",
    model: "newer",
    "env.WAVE_MAX_INPUT_TOKENS": "64000",
    "env.WAVE_MAX_OUTPUT_TOKENS": 2048,
  });
  await client.request("settings/save", { layer: "user", changes });
  held.open();
  await model.request(2);
  await chat.idle();
  await picked.turn("Three");

  const seen = model.requests.map((request) => [
    request.body.model,
    request.body.max_tokens,
    /Reply in (\w+)/.exec(allText(request))[1],
  ]);
  expect(seen).toEqual([
    ["scripted-1", 32_000, "English"],
    ["scripted-1", 32_000, "English"],
    ["newer", 2048, "Spanish"],
    ["picked", 2048, "Spanish"],
  ]);
  expect(chat.state.context.limit).toBe(64_000);
});

test("with no view watching the files, a queued message and a new one both get an edit", async ({
  box,
  model,
  chat,
}) => {
  const held = gate();
  model.script({ text: "First.", hold: held.opened });
  await chat.send("One");
  await model.request(0);
  await chat.send("Two");
  box.writeSettings({ model: "while-queued" });
  held.open();
  await model.request(1);
  await chat.idle();
  box.writeSettings({ model: "while-idle" });
  await chat.turn("Three");
  expect(model.requests.map(({ body }) => body.model)).toEqual(["scripted-1", "while-queued", "while-idle"]);
});

test("two projects in one process keep their own variables, servers and keys", async ({
  box,
  model,
  agent: { client },
}) => {
  const other = await startScriptedModel();
  onTestFinished(other.close);
  const chats = [];
  for (const [name, server] of Object.entries({ a: model, b: other })) {
    const cwd = join(box.root, name);
    const env = { NAME: name, WAVE_MODEL: name, WAVE_BASE_URL: server.url, WAVE_API_KEY: `secret-key-${name}` };
    box.write({ ".wave/settings.json": JSON.stringify({ env }) }, cwd);
    expect((await box.cli(["trust", cwd])).stdout).toMatch(/env\.NAME +project +"\w"[\s\S]*WAVE_API_KEY.*key hidden/);
    server.script(echo("echo name=$NAME node=$NODE_ENV."));
    chats.push(await Watcher.create(client, { cwd, mode: "bypassPermissions" }));
  }
  await Promise.all(chats.map((chat) => chat.turn("Go")));
  for (const [name, server] of Object.entries({ a: model, b: other })) {
    expect(server.requests[1]).toMatchObject({
      body: { model: name },
      headers: { authorization: `Bearer secret-key-${name}` },
    });
    expect(lastText(server)).toContain(`name=${name} node=.`);
  }
  model.script(echo("echo name=$NAME."));
  await (await Watcher.create(client, { cwd: box.project, mode: "bypassPermissions" })).turn("Go");
  expect(lastText(model)).toContain("name=.");
});

test("views and turns follow files that come, are replaced, break and go", async ({ box, model, chat }) => {
  const view = await follow(chat.client, box.project);
  const language = () => view(({ values }) => `${values.language.layer} ${values.language.value}`);
  const replace = (path, text) => {
    box.write({ draft: text }, box.root);
    renameSync(join(box.root, "draft"), path);
  };
  box.writeSettings({ language: "Greek" });
  await language().toBe("user Greek");
  for (const round of [1, 2]) {
    box.write({ ".wave/settings.json": `{"language":"Latin${round}"}` });
    await language().toBe(`project Latin${round}`);
    replace(join(box.project, ".wave/settings.local.json"), '{"language":"Dutch"}');
    await language().toBe("local Dutch");
    rmSync(join(box.project, ".wave"), { recursive: true });
    await language().toBe("user Greek");
  }
  for (const name of ["Thai", "Urdu", "Zulu"]) replace(box.userSettings, `{"language":"${name}"}`);
  await language().toBe("user Zulu");
  replace(box.userSettings, '{\n"language" "Basque"}');
  await view(({ setup }) => setup.problems[0]?.message).toMatch(/settings\.json, line 2/);
  box.write({ "AGENTS.md": "Project rule." });
  box.write({ ".wave/AGENTS.md": "Own rule." }, box.home);
  await view(({ instructions }) => instructions.map(({ exists }) => exists)).toEqual([true, true]);
  await chat.turn("Go");
  expect(allText(model.requests[0])).toMatch(/Reply in Zulu[\s\S]*Own rule[\s\S]*Project rule/);
});

test("a view follows the file behind a link", async ({ box, agent: { client } }) => {
  const real = join(box.home, "dotfiles/wave.json");
  box.write({ "dotfiles/wave.json": "{}" }, box.home);
  mkdirSync(join(box.home, ".wave"));
  symlinkSync(real, box.userSettings);
  const view = await follow(client);
  for (const language of ["Greek", "Latin", "Dutch"]) {
    box.write({ draft: JSON.stringify({ language }) }, box.root);
    renameSync(join(box.root, "draft"), real);
    await view(({ values }) => values.language.value).toBe(language);
  }
});

test("processes that save at once keep each other's changes", async ({ box }) => {
  const clients = [box.stdio().client, box.stdio().client];
  const rules = Array.from({ length: 30 }, (_, index) => `Bash(job${index})`);
  await Promise.all([
    box.cli(["config", "set", "language", "Greek"]),
    ...rules.map((value, index) =>
      clients[index % 2].request("settings/save", {
        layer: "user",
        changes: [{ key: "permissions.allow", action: "add", value }],
      }),
    ),
  ]);
  const saved = json(box.userSettings);
  expect([saved.language, saved.permissions.allow.sort()]).toEqual(["Greek", rules.sort()]);
});

test("an always answer is saved for the folder, and raises no question", async ({ box, model, chat }) => {
  model.script(echo("touch made"));
  await chat.send("Go");
  const { rules } = await answerNext(chat, { type: "always" });
  await chat.idle();
  expect(json(join(box.project, ".wave/settings.local.json"))).toEqual({ permissions: { allow: rules } });
  expect((await chat.client.request("settings/get", { cwd: box.project })).trust).toMatchObject({
    trusted: false,
    waiting: [],
  });
});

test("trust from the command line lets a folder's rules in, until they change or it is revoked", async ({
  box,
  model,
}) => {
  const allow = (rule) => box.write({ ".wave/settings.json": JSON.stringify({ permissions: { allow: [rule] } }) });
  const warnings = async () => {
    model.script(echo("touch made"));
    return (await box.cli(["run", "Go"])).stderr;
  };
  allow("Bash(touch *)");
  expect(await warnings()).toMatch(/wavedeck trust.*permissions\.allow[\s\S]*Refused/);
  await box.cli(["trust"]);
  expect(await warnings()).toBe("");
  allow("Bash");
  expect(await warnings()).toContain("Refused");
  allow("Bash(touch *)");
  await box.cli(["trust", "--revoke"]);
  expect(await warnings()).toContain("Refused");
});

test("a project that the IDE trusts needs no question, from the first message on", async ({ box, model, agent }) => {
  box.write({ ".wave/settings.json": '{"permissions":{"allow":["Bash(touch *)"]}}' });
  const { connection } = channelsOf(agent.client).open("project");
  await connection.sendNotification("ide/project", { folder: box.project, trusted: true });
  connection.onRequest(() => null);
  model.script(echo("touch made"));
  await (await Watcher.create(agent.client, { cwd: box.project })).turn("Go");
  expect(existsSync(join(box.project, "made"))).toBe(true);
  const view = await follow(agent.client, box.project);
  await connection.sendNotification("ide/project", { folder: box.project, trusted: false });
  await view(({ trust }) => trust.waiting.length).toBe(1);
});

test("config sets, shows and unsets values", async ({ box }) => {
  const config = (...args) => box.cli(["config", ...args], { env: { WAVE_API_KEY: "secret-key-0" } });
  for (const pair of [
    ["model", "4"],
    ["models.gpt-4.1.maxInputTokens", "64000"],
    ["models.gpt-4.1.options", '{"top_p":1}'],
    ["models.gpt-4.1.options.temperature", "0.2"],
    ["autoMemoryEnabled", "false"],
    ["permissions.deny", '["Read(.env)"]'],
    ["permissions.deny", "Edit"],
  ]) {
    expect(await config("set", ...pair)).toMatchObject({ code: 0, stderr: "" });
  }
  box.write({ ".wave/settings.json": '{"language":"Latin"}' });
  expect((await config("set", "language", "Greek")).stderr).toContain("project");
  expect(JSON.parse((await config("get", "--json")).stdout)).toMatchObject({
    model: { value: "4", layer: "user" },
    language: { value: "Latin", layer: "project" },
    maxInputTokens: { value: 200_000, layer: "default" },
    "models.gpt-4.1.maxInputTokens": { value: 64_000 },
    "models.gpt-4.1.options": { value: { top_p: 1, temperature: 0.2 } },
    autoMemoryEnabled: { value: false },
    "permissions.deny": { value: ["Read(.env)", "Edit"] },
    "env.WAVE_API_KEY": { value: "[key hidden]", layer: "environment" },
  });
  await config("unset", "model");
  expect((await config("get", "model")).stdout).toMatch(/^model +environment +"scripted-1"\n$/);
  for (const [key, value, cause] of [
    ["modle", "x", "no setting"],
    ["maxInputTokens", "lots", "expected number"],
    ["permissions.deny", "Bash(", "Tool(pattern)"],
  ]) {
    expect(await config("set", key, value)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  }
  expect(JSON.parse((await config("schema")).stdout).properties.language.type).toBe("string");
});
