import { readFileSync } from "node:fs";
import { Client } from "@wavedeck/protocol";
import { test as base } from "vitest";
import { Sandbox } from "../src/harness.ts";
import { type ScriptedModel, startScriptedModel } from "../src/scripted-model.ts";
import { Watcher } from "../src/watcher.ts";

export { gate, never } from "../src/scripted-model/pauses.ts";
export { install } from "../src/stand-ins.ts";

interface Fixtures {
  model: ScriptedModel;
  box: Sandbox;
  agent: ReturnType<Sandbox["stdio"]>;
  chat: Watcher;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  model: async ({}, use) => {
    const model = await startScriptedModel();
    await use(model);
    await model.close();
  },
  box: async ({ model }, use) => {
    const box = new Sandbox();
    box.connect(model);
    await use(box);
    await box.dispose();
  },
  agent: async ({ box }, use) => use(box.stdio()),
  chat: async ({ agent, box }, use) => use(await Watcher.create(agent.client, { cwd: box.project })),
});

export const call = (name, input) => ({ calls: [{ name, input }] });

export const entriesOf = (path) =>
  readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** A conversation in short: each row's kind and its words. */
export const outline = (chat) =>
  chat.items.map((item) => {
    if (item.type === "user") return `user: ${item.prompt.text}`;
    if (item.type === "tool") return `${item.name}: ${item.status}`;
    if (item.type === "notice") return `notice: ${item.problem.code}`;
    return item.type === "text" ? `text: ${item.text}` : item.type;
  });

export const lastText = (model) => model.requests.at(-1).messages.at(-1).text;
export const allText = (request) => request.messages.map(({ text }) => text).join("\n");

export async function answerNext(chat, answer) {
  const ask = await chat.until(() => chat.state.asks[0]);
  await chat.client.request("session/answer", { sessionId: chat.sessionId, askId: ask.id, answer });
  await chat.until(() => chat.state.asks[0]?.id !== ask.id);
  return ask;
}

export function channelsOf(root) {
  const clients = new Map();
  const received = [];
  root.on("channel/data", ({ channel, text }) => {
    received.push({ channel, ...JSON.parse(text) });
    clients.get(channel)?.receive(text);
  });
  const raw = (channel, text) => root.connection.sendNotification("channel/data", { channel, text });
  const open = (channel) => clients.set(channel, new Client((text) => raw(channel, text))).get(channel);
  return { open, raw, received };
}
