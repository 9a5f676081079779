import { apis } from "@wavedeck/protocol";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ask, firstRetry, image, KEY, scripted, text, user } from "./support.ts";

const settings = { seed: 20_270_102, numRuns: 60 };

const words = fc.oneof(fc.constantFrom("", " \n"), fc.string({ unit: "grapheme", maxLength: 12 }));
const parts = fc.array(fc.oneof(words.map(text), fc.constant(image)), { maxLength: 3 });
const opaque = { signature: "OPAQUE", encrypted_content: "OPAQUE", id: "OPAQUE" };
const block = fc.oneof(
  words.map(text),
  words.map((text) => ({ type: "reasoning", text, opaque })),
  fc.record({
    type: fc.constant("toolCall"),
    id: fc.oneof(fc.constantFrom("", "same", "call00001", "a.b:0", "x".repeat(90)), fc.string()),
    name: fc.constantFrom("Read", "", "functions.Read"),
    arguments: fc.oneof(fc.json({ maxDepth: 1 }), fc.string()),
    opaque: fc.constant(opaque),
  }),
);

/** A user message, or a reply of another model with the results of its calls. */
const step = fc.oneof(
  parts.map((content) => [{ role: "user", content }]),
  fc
    .tuple(fc.constantFrom(...apis), fc.array(block, { maxLength: 4 }), parts)
    .map(([api, blocks, content]) => [
      { role: "assistant", origin: { provider: "other", api, model: "scripted-1" }, blocks },
      ...blocks
        .filter(({ id }) => id !== undefined)
        .map(({ id }) => ({ role: "tool", callId: id, content, isError: true })),
    ]),
);

/** The entries of a history, without the cache points, which move along. */
function entries({ messages, input }) {
  const list = JSON.parse(
    JSON.stringify(messages ?? input, (key, value) => (key === "cache_control" ? undefined : value)),
  );
  return list.flatMap((entry) =>
    Array.isArray(entry.content) ? entry.content.map((part) => [entry.role, part]) : [entry],
  );
}

async function recorded(api) {
  const { model, target } = await scripted(api);
  model.script({ reasoning: "想一想", text: ["é😀", "\r\n汉字"], calls: [{ name: "Read", input: { path: "路径" } }] });
  let wire = "";
  const replaying = (chunks) => {
    const replay = async () => new Response(ReadableStream.from(chunks));
    return { ...target, endpoint: { ...target.endpoint, fetch: replay } };
  };
  const record = async (url, init) => {
    expect(init.headers.authorization).toBe(`Bearer ${KEY}`);
    wire = await (await fetch(url, init)).text();
    return new Response(wire);
  };
  const reply = await ask({ ...target, endpoint: { ...target.endpoint, fetch: record } });
  return { wire, reply, replaying };
}

describe.each(apis)("%s", (api) => {
  test("any chunking of the bytes, with any line ending, gives the same reply", async () => {
    const { wire, reply, replaying } = await recorded(api);
    const sizes = fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 1 });
    const property = fc.property(sizes, fc.constantFrom("\n", "\r\n", "\r"), async (sizes, ending) => {
      const bytes = Buffer.from(`\ufeff${wire.replaceAll("\n", ending)}`);
      const chunks = [];
      for (let at = 0; at < bytes.length; at += chunks.at(-1).length) {
        chunks.push(bytes.subarray(at, at + sizes[chunks.length % sizes.length]));
      }
      expect(await ask(replaying(chunks))).toEqual(reply);
    });
    await fc.assert(property, settings);
  });

  test("a stream that ends anywhere before its finish reason is cut", async () => {
    const { wire, replaying } = await recorded(api);
    const finish = wire.search(/"finish_reason":"|"stop_reason":"|response\.completed/);
    const property = fc.property(fc.nat(finish), async (length) => {
      expect((await firstRetry(replaying([Buffer.from(wire.slice(0, length))]))).problem?.code).toBe("cutOff");
    });
    await fc.assert(property, settings);
  });

  test("any history becomes a valid request that begins with the one before", async () => {
    const { model, target } = await scripted(api);
    const property = fc.property(fc.array(step, { maxLength: 6 }), step, async (steps, next) => {
      const history = [user("Start"), ...steps.flat()];
      await ask(target, history);
      await ask(target, [...history, ...next]);
      const [before, { body, messages }] = model.requests.slice(-2);

      for (const { id, name, input } of messages.flatMap((message) => message.calls ?? [])) {
        expect(`${id} ${name}`).toMatch(/^[\w-]{1,40} [\w-]{1,64}$/);
        expect(Object.prototype.toString.call(input)).toBe("[object Object]");
      }
      expect(JSON.stringify(body)).not.toMatch(/OPAQUE|"(?:text|content|output)":(?:"(?: |\\n)*"|\[\])/);
      if (api === "anthropic") {
        expect(body.messages.every(({ role }, index) => role === (index % 2 ? "assistant" : "user"))).toBe(true);
      }
      expect(entries(body).slice(0, entries(before.body).length)).toEqual(entries(before.body));
    });
    await fc.assert(property, settings);
  });
});
