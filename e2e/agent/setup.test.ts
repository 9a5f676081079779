import { chmodSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { startScriptedModel } from "../src/scripted-model.ts";
import { test } from "./fixtures.ts";

const unconnected = { WAVE_BASE_URL: undefined, WAVE_MODEL: undefined };
const KEY = "sk-test-0123456789";

test("connecting a provider changes two values of a linked, commented settings file", async ({ box, model }) => {
  const original = '\uFEFF{\r\n\t// mine\r\n\t"theirs": [1, 2],\r\n\t"model": "old",\r\n}\r\n';
  box.write({ "dotfiles/settings.json": original }, box.home);
  const [real, link] = [join(box.home, "dotfiles/settings.json"), box.userSettings];
  chmodSync(real, 0o640);
  mkdirSync(join(box.home, ".wave"));
  symlinkSync(real, link);
  const { client } = box.stdio(unconnected);
  expect(await client.request("setup/get", {})).toMatchObject({ providers: [], model: null, problems: [] });

  const provider = { id: "mine", name: "Mine", api: "anthropic", baseURL: model.url, apiKey: KEY };
  const models = await client.request("provider/discover", { provider });
  const setup = await client.request("provider/save", { provider, models, model: "scripted-2" });
  expect(setup).toMatchObject({ model: { provider: "mine", model: "scripted-2" }, providers: [{ hasKey: true }] });
  expect(JSON.stringify(setup)).not.toContain(KEY);
  expect(readFileSync(real, "utf8")).toBe(original.replace('"old",', '"scripted-2",\r\n\t"provider": "mine",'));
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(statSync(real).mode & 0o777).toBe(0o640);

  expect((await box.cli(["run", "Hi"], { env: unconnected })).code).toBe(0);
  expect(model.requests[0]).toMatchObject({ api: "anthropic", headers: { "x-api-key": KEY } });
  expect(await client.request("provider/remove", { id: "mine" })).toMatchObject({ providers: [], model: null });
});

test("a settings file that cannot be parsed is never overwritten", async ({ box, model, agent: { client } }) => {
  const broken = '{\n  "model": "a"\n  "language": "en"\n}';
  box.write({ ".wave/settings.json": broken }, box.home);
  const provider = { id: "mine", name: "Mine", api: "openai-chat", baseURL: model.url };
  await expect(client.request("provider/save", { provider, models: [], model: "m" })).rejects.toThrow(
    /settings\.json, line 3/,
  );
  expect(readFileSync(box.userSettings, "utf8")).toBe(broken);
});

test("a key is sent only to the origin that it was given for", async ({ box, model }) => {
  const other = await startScriptedModel();
  onTestFinished(other.close);
  const { client } = box.stdio({ WAVE_API_KEY: KEY, WAVE_CUSTOM_HEADERS: "X-Team: blue\nnonsense" });
  const at = ({ url }) => ({ provider: { id: "wave", name: "W", api: "openai-chat", baseURL: url }, model: "m" });
  await client.request("provider/test", at(model));
  await client.request("provider/test", at(other));
  expect(model.requests[0].headers).toMatchObject({ authorization: `Bearer ${KEY}`, "x-team": "blue" });
  expect(JSON.stringify(other.requests[0].headers)).not.toMatch(/sk-test|blue/);
});

test("a provider's usual variables are picked up, and several need a choice", async ({ box, model }) => {
  const anthropic = { ...unconnected, ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: model.url };
  expect((await box.cli(["run", "Hi", "--model", "m"], { env: anthropic })).code).toBe(0);
  const both = { ...anthropic, OPENAI_API_KEY: `${KEY}-2`, OPENAI_BASE_URL: model.url };
  expect((await box.cli(["run", "Hi", "--model", "m"], { env: both })).stderr).toContain("--provider");
  expect((await box.cli(["run", "Hi", "--model", "m", "--provider", "openai"], { env: both })).code).toBe(0);
  expect(model.requests.map(({ api }) => api)).toEqual(["anthropic", "openai-chat"]);
});

test("folders, files, drafts and earlier prompts are there for the composer", async ({ box, chat }) => {
  const { client } = chat;
  box.write({ "src/deep/widget.ts": "", "README.md": "" });
  expect((await client.request("folder/browse", { path: box.project })).folders).toMatchObject([{ name: "src" }]);
  await expect(client.request("folder/pick", { path: "~/nowhere" })).rejects.toMatchObject({ code: "folderMissing" });
  await client.request("folder/pick", { path: box.project });
  expect(await client.request("file/search", { cwd: box.project, query: "wdgt" })).toEqual(["src/deep/widget.ts"]);
  expect(await client.request("file/search", { cwd: box.project, query: "" })).toEqual(["README.md", "src/"]);
  await chat.turn("first");
  await chat.turn({ text: "true", shell: true });
  await client.request("draft/set", { key: "new", prompt: { text: "half", files: ["README.md"] } });

  const restarted = box.stdio().client;
  expect((await restarted.request("initialize", {})).folder).toBe(box.project);
  expect(await restarted.request("draft/get", { key: "new" })).toEqual({ text: "half", files: ["README.md"] });
  expect(await restarted.request("prompt/history", { cwd: box.project })).toEqual(["!true", "first"]);
});
