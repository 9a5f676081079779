import { once } from "node:events";
import { get } from "node:http";
import { limits } from "@wavedeck/protocol";
import { expect } from "vitest";
import WebSocket from "ws";
import { finished } from "../src/harness.ts";
import { Watcher } from "../src/watcher.ts";
import { channelsOf, gate, never, outline, test } from "./fixtures.ts";

const framed = (text) => `Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`;

test("params are parsed on arrival, and the handshake checks the version", async ({ agent: { client } }) => {
  expect(await client.request("initialize", { protocol: 1 })).toMatchObject({ protocol: 1, folder: null });
  await expect(client.request("initialize", { protocol: 2 })).rejects.toMatchObject({ code: "version" });
  await expect(client.request("session/attach", { sessionId: "../x" })).rejects.toThrow(/sessionId/);
  await expect(client.request("session/attach", { sessionId: "none" })).rejects.toMatchObject({ code: "notFound" });
  await expect(client.connection.sendRequest("constructor", {})).rejects.toMatchObject({ code: -32601 });
});

test("junk on stdio gets an error, the next request an answer, and closing stdin ends the agent", async ({ box }) => {
  const agent = box.start(["stdio"]);
  const junk = ["{nope", "null", "[]", '{"jsonrpc":"2.0","method":"$/cancelRequest"}'].map(framed);
  agent.process.stdin.end(`hello\n${junk.join("")}${framed('{"jsonrpc":"2.0","id":7,"method":"session/list"}')}`);
  const { code, stdout } = await finished(agent);
  const replies = stdout
    .split(/Content-Length: \d+\r\n\r\n/)
    .slice(1)
    .map((text) => JSON.parse(text));
  expect(replies.map(({ error, id }) => error?.code ?? id)).toEqual([-32700, -32700, -32600, -32600, -32600, 7]);
  expect(code).toBe(0);
});

test("a malformed or oversized message harms no other channel", async ({ box, model, agent }) => {
  const { open, raw, received } = channelsOf(agent.client);
  const reply = gate();
  model.script({ text: "你好", hold: reply.opened });
  const chat = await Watcher.create(open("good"), { cwd: box.project });
  const turn = chat.turn("Hi");
  const bad = open("bad");
  await raw("bad", "{nope");
  await expect(
    bad.request("draft/set", { key: "new", prompt: { text: "x".repeat(limits.message) } }),
  ).rejects.toMatchObject({ code: "tooLarge" });
  expect(await bad.request("initialize", {})).toMatchObject({ protocol: 1 });
  await agent.client.connection.sendNotification("channel/close", { channel: "bad" });
  reply.open();
  await turn;
  expect(outline(chat)).toEqual(["user: Hi", "text: 你好"]);
  expect(received.filter(({ error }) => error).map(({ channel }) => channel)).toEqual(["bad", "bad"]);
});

test("views that attach mid-stream see every word once", async ({ box, model, agent }) => {
  const { open } = channelsOf(agent.client);
  const first = await Watcher.create(open("first"), { cwd: box.project });
  const views = [first];
  let words = "";
  async function* stream() {
    for (let n = 0; n < 20; n++) {
      const attaching = Watcher.attach(open(`view-${n}`), first.sessionId);
      for (let word = 0; word < 50; word++) {
        words += `${n}.${word} `;
        yield `${n}.${word} `;
      }
      views.push(await attaching);
    }
    words += "END";
    yield "END";
  }
  model.script({ text: stream(), hold: never });
  await first.send("Go");
  await first.until(() => first.items[1]?.text.endsWith("END"));
  for (const view of views) {
    await view.until(() => view.items[1]?.text.endsWith("END"));
    expect(view.items[1].text).toBe(words);
  }
});

test("a request can be cancelled", async ({ model, agent: { client } }) => {
  model.script(() => never);
  const cancel = new AbortController();
  const provider = { id: "p", name: "P", api: "openai-chat", baseURL: model.url };
  const testing = client.request("provider/test", { provider, model: "m" }, cancel.signal);
  await model.request(0);
  cancel.abort();
  await expect(testing).rejects.toThrow();
});

test("the server checks token, Host and Origin", async ({ box }) => {
  const { url, port } = await box.serve({ more: ["--allow-host", "Dev.example:443"] });
  const { search } = new URL(url);
  const upgrade = (query, headers = {}) =>
    new Promise((resolve) => {
      const socket = new WebSocket(`ws://127.0.0.1:${port}/rpc${query}`, { headers });
      socket.on("open", () => resolve(101)).on("unexpected-response", (_, response) => resolve(response.statusCode));
    });
  expect(await upgrade(search, { origin: `http://127.0.0.1:${port}` })).toBe(101);
  expect(await upgrade("")).toBe(401);
  expect(await upgrade("?token=wrong")).toBe(401);
  expect(await upgrade(search, { origin: "http://evil.example" })).toBe(403);
  expect(await upgrade(search, { origin: `http://127.0.0.1:${port + 1}` })).toBe(403);
  expect(await upgrade(search, { host: `evil.example:${port}` })).toBe(403);
  const proxied = { host: "dev.example", origin: "https://dev.example" };
  expect(await upgrade(search, proxied)).toBe(101);
  expect(await upgrade("", proxied)).toBe(401);
  expect(await upgrade(search, { ...proxied, origin: "http://dev.example" })).toBe(403);
  expect((await box.cli(["serve", "--allow-host", "https://dev.example"])).code).toBe(2);

  const page = async (path, headers = {}) =>
    (await once(get({ host: "127.0.0.1", port, path, headers }), "response"))[0].resume();
  expect((await page("/")).headers["content-security-policy"]).toContain("default-src 'none'");
  expect((await page("/", { range: "bytes=9-2" })).statusCode).toBe(200);
  expect((await page("/", { host: "evil.example" })).statusCode).toBe(403);
  for (const path of ["/../wavedeck.js", "/%2e%2e/package.json", "/%E0%A4%A", "/%00"])
    expect((await page(path)).statusCode).toBe(404);
  expect((await box.cli(["serve", "--no-open", "--port", String(port)])).stderr).toContain("in use");
});
