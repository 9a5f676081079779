import { expect, test } from "vitest";
import { estimateTokens } from "../../src/models/tokens.ts";
import { call, image, stranger, user } from "./support.ts";

test("four letters or one Chinese character make a token", () => {
  expect([estimateTokens(""), estimateTokens("word".repeat(100)), estimateTokens("汉".repeat(100))]).toEqual([
    0, 100, 100,
  ]);
});

test("an image costs the same whatever the size of its file", () => {
  expect(estimateTokens([user({ ...image, base64: "A".repeat(1e6) })])).toBe(estimateTokens([user(image)]));
});

test("a request counts its prompt, tools and calls", () => {
  const hundred = "word".repeat(100);
  const tools = [{ name: "Read", description: hundred, parameters: {} }];
  const total = estimateTokens({ system: hundred, tools, messages: [stranger(call("a", hundred))], cacheKey: "" });
  expect(total).toBeGreaterThan(300);
  expect(total).toBeLessThan(350);
});
