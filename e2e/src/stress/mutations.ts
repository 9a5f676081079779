import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { type Client, toProblem } from "@wavedeck/protocol";
import { Watcher } from "../watcher.ts";
import { mutateText } from "./mutate.ts";
import { allRows, checkRequests, lastWords, type Scenario } from "./trial.ts";
import { busyModel } from "./work.ts";

/** Bad input may be refused, but only with a cause. */
async function withCause(input: string, work: () => Promise<unknown>): Promise<void> {
  await work().catch((error) => {
    assert.ok(!["internal", "disconnected"].includes(toProblem(error).code), `${error.stack}\n${input.slice(0, 4000)}`);
  });
}

async function takeTurn(client: Client, sessionId: string): Promise<void> {
  const chat = await Watcher.attach(client, sessionId);
  await chat.turn("Go on");
  assert.notEqual(lastWords(chat.items), "notice: internal", JSON.stringify(chat.items.at(-1)));
}

export const mutatedTranscripts: Scenario = async ({ box, model, dice, full }) => {
  const { client } = box.stdio();
  const original = await Watcher.create(client, { cwd: box.project, mode: "bypassPermissions" });
  model.otherwise(busyModel(dice));
  for (const text of ["One", "Two", "Three", "/compact", "Four"]) await original.turn(text);
  const whole = readFileSync(box.transcriptPath(original.sessionId), "utf8");
  model.otherwise("OK");
  const rounds = full ? 1500 : 25;
  for (let round = 0; round < rounds; round++) {
    const [sessionId, text] = [`spoiled-${round}`, mutateText(mutateText(whole, dice), dice)];
    writeFileSync(box.transcriptPath(sessionId), text);
    await withCause(text, () => allRows(client, sessionId));
    await withCause(text, () => client.request("session/export", { sessionId }));
    await withCause(text, () => client.request("session/find", { sessionId, text: "Done" }));
    await withCause(text, () => takeTurn(client, sessionId));
    checkRequests(model);
  }
  await client.request("session/list", { limit: 500 });
  return `${rounds} files are read, searched and continued, or refused with a cause`;
};

export const mutatedSettings: Scenario = async ({ box, dice, full }) => {
  const whole = JSON.stringify({
    language: "English",
    env: { NAME: "value" },
    maxInputTokens: 100_000,
    models: { "scripted-1": { maxInputTokens: 90_000, options: { temperature: 1 }, capabilities: { vision: true } } },
    permissions: { allow: ["Bash(git status)", "Read(src/**)"], deny: ["Read(.env)"], defaultMode: "acceptEdits" },
    hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "true", timeout: 5 }] }] },
    worktree: { setup: "true" },
  });
  const { client } = box.stdio();
  const { sessionId } = await Watcher.create(client, { cwd: box.project });
  const rounds = full ? 1000 : 20;
  for (let round = 0; round < rounds; round++) {
    const text = mutateText(whole, dice);
    box.write({ ".wave/settings.json": text }, dice.pick([box.home, box.project]));
    await withCause(text, () => client.request("settings/get", { cwd: box.project }));
    await withCause(text, () => takeTurn(client, sessionId));
  }
  return `${rounds} files apply, or are reported with a cause`;
};

export const mutatedFrames: Scenario = async ({ box, dice, full }) => {
  const { client, process: child } = box.stdio();
  const { sessionId } = await Watcher.create(client, { cwd: box.project });
  const messages = [
    { method: "session/items", params: { sessionId, limit: 5, cursor: "0" } },
    { method: "session/rename", params: { sessionId, title: "Title" } },
    { method: "draft/set", params: { key: "a", prompt: { text: "Draft", files: ["a"] } } },
    { method: "channel/data", params: { channel: "a", text: '{"jsonrpc":"2.0","id":1,"method":"setup/get"}' } },
  ];
  const rounds = full ? 20_000 : 200;
  for (let round = 0; round < rounds; round++) {
    const json = mutateText(JSON.stringify({ jsonrpc: "2.0", id: `bad-${round}`, ...dice.pick(messages) }), dice);
    const junk = dice.pick(["", "", "junk\r\n\r\n", "Content-Length: x\r\n\r\n", "Content-Length: -1\r\n\r\n"]);
    child.stdin.write(`${junk}Content-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}`);
    assert.equal((await client.request("initialize", {})).home, box.home);
  }
  return `after each of ${rounds} spoiled messages, the next is answered`;
};
