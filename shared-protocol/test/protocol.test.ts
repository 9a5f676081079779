import "vscode-jsonrpc/node";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Client, defaultLanguage, findPattern, Wire } from "../src/index.ts";

const seeded = { seed: 2027 };

function connected() {
  const sent = [];
  const server = new Wire((text) => {
    sent.push(JSON.parse(text));
    client.receive(text);
  });
  const client = new Client((text) => server.receive(text));
  server.connection.onRequest("folder/pick", ({ path }) => path);
  return { server, client, sent };
}

test("any text that is no message gets one error, and the wire goes on", () =>
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json()), async (junk) => {
      const { server, client, sent } = connected();
      server.receive(junk);
      expect(sent).toMatchObject([{ error: { data: { problem: "invalid" } } }]);
      expect(await client.request("folder/pick", { path: junk })).toBe(junk);
    }),
    seeded,
  ));

test("a request that is pending when its wire closes fails as disconnected", async () => {
  const client = new Client(() => {});
  const pending = client.request("folder/recent", {});
  client.close();
  await expect(pending).rejects.toMatchObject({ code: "disconnected" });
});

test("any plain text finds itself", () =>
  fc.assert(
    fc.property(fc.string({ minLength: 1, unit: "grapheme" }), fc.string({ minLength: 1 }), (wide, ascii) => {
      const text = wide + ascii;
      expect(text.match(findPattern({ text }))).toEqual([text]);
    }),
    seeded,
  ));

test("whole words are bounded by letters of any script", () => {
  expect("café cafés CAFÉ".match(findPattern({ text: "café", wholeWord: true }))).toEqual(["café", "CAFÉ"]);
});

test("the default language follows the locale", () => {
  expect(["zh_CN.UTF-8", "zh-Hans", "en_US", "zu"].map(defaultLanguage)).toEqual(["zh-CN", "zh-CN", "en", "en"]);
});
