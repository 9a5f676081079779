import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { ContextOverflow } from "../../src/models/errors.ts";
import { ask, call, failure, home, image, refusal, result, said, scripted, stranger, user } from "./support.ts";

const history = [user("See", image), stranger(call("toolu_long_id")), result("toolu_long_id", "ok"), user("More")];
const has = (word) => (body) => JSON.stringify(body).includes(word);
const above = (cap) => (body) => body.max_tokens > cap;
const RENAMED = "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens'.";

test.each([
  ["openai-chat", RENAMED, (body) => body.max_completion_tokens !== 32_000 || "max_tokens" in body],
  ["openai-chat", "max_tokens is too large: 32000. This model supports at most 16384 completion tokens", above(16_384)],
  ["openai-chat", "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", above(8192)],
  [
    "openai-chat",
    "`max_tokens` must be less than or equal to `8192`, which is less than the `context_window`",
    above(8192),
  ],
  ["anthropic", "max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens", above(8192)],
  ["openai-chat", "Unrecognized request argument supplied: stream_options", has("stream_options")],
  ["openai-chat", "unknown variant `image_url`, expected `text`", has(image.base64)],
  ["openai-chat", "image input is not supported", has(image.base64)],
  ["openai-chat", "Function call is missing a thought_signature", (body) => !has("thought_signature")(body)],
  [
    "openai-chat",
    "The `reasoning_content` in the thinking mode must be passed back",
    (body) => !has("reasoning_content")(body),
  ],
  [
    "openai-chat",
    "Tool call id was toolu_long_id but must be a-z, A-Z, 0-9, with a length of 9.",
    has("toolu_long_id"),
  ],
  ["openai-chat", "Unexpected role 'user' after role 'tool'", (body) => body.messages.at(-2).role === "tool"],
  ["anthropic", "adaptive thinking is not supported on this model", (body) => body.thinking?.type !== "enabled"],
  ["openai-responses", "Unsupported parameter: 'reasoning.summary'", (body) => "reasoning" in body],
  ["openai-responses", "Encrypted content is not supported with this model.", (body) => "include" in body],
])("%s learns and remembers: %s", async (api, message, offends) => {
  const { model, target } = await scripted(api);
  model.otherwise(({ body }) => (offends(body) ? refusal(message) : "OK"));
  const onRetry = vi.fn();
  await ask(target, history, { onRetry });
  await ask(target, history);
  expect(model.requests).toHaveLength(3);
  expect(model.requests[2].body).toEqual(model.requests[1].body);
  expect(onRetry).not.toHaveBeenCalled();
  await ask({ ...target, model: "scripted-2" }, history);
  expect(model.requests).toHaveLength(5);
});

test("thinking steps down to none", async () => {
  const { model, target } = await scripted("anthropic");
  model.otherwise(({ body }) => (body.thinking ? refusal("This model does not support thinking.") : "OK"));
  await ask(target);
  expect(model.requests.map(({ body }) => body.thinking?.type)).toEqual(["adaptive", "enabled", undefined]);
});

test("a refusal that no change helps is reported, and teaches nothing", async () => {
  const { model, target } = await scripted();
  model.otherwise(refusal(RENAMED));
  expect((await failure(ask(target))).code).toBe("rejected");
  model.otherwise("OK");
  await ask(target);
  expect(model.requests.map(({ body }) => body.max_tokens)).toEqual([32_000, undefined, 32_000]);
});

test("a bad image or signature is left out of that request only", async () => {
  const { model, target } = await scripted("anthropic");
  model.script({ reasoning: "Hm", text: "Hi" }, refusal("Could not process image"));
  model.script(refusal("Invalid `signature` in `thinking` block"));
  const messages = [user("Hello"), said(await ask(target)), user(image)];
  await ask(target, messages);
  await ask(target, messages);
  expect(JSON.stringify(model.requests[3].body)).not.toMatch(/signature|base64/);
  expect(model.requests[4].body).toEqual(model.requests[1].body);
});

test("what was learned expires, and a cache that cannot be written does no harm", async () => {
  const { model, target } = await scripted();
  model.otherwise(({ body }) => (body.max_tokens ? refusal(RENAMED) : "OK"));
  await ask(target);
  vi.setSystemTime(Date.now() + 2 * 86_400_000);
  onTestFinished(() => vi.useRealTimers());
  await ask(target);
  expect(model.requests).toHaveLength(4);
  writeFileSync(join(home, "file"), "");
  vi.stubEnv("HOME", join(home, "file"));
  expect((await ask(target)).stop).toBe("end");
});

const W = 16_000;
const WINDOW = `This model's maximum context length is ${W} tokens`;
test.each([
  [
    "a sum",
    (prompt, cap) =>
      `${WINDOW}. However, you requested ${prompt + cap} tokens (${prompt} in the messages, ${cap} in the completion).`,
  ],
  [
    "the input",
    (prompt, cap) =>
      `'max_tokens' or 'max_completion_tokens' is too large: ${cap}. ${WINDOW} and your request has ${prompt} input tokens`,
  ],
  [
    "a lower bound",
    (_, cap) =>
      `${WINDOW}. However, you requested ${cap} output tokens and your prompt contains at least ${W - cap + 1} input tokens`,
  ],
  ["an inequality", (prompt, cap) => `input length and \`max_tokens\` exceed context limit: ${prompt} + ${cap} > ${W}`],
])("the output shrinks to fit a window that is stated with %s, until too little is left", async (_name, words) => {
  const { model, target } = await scripted();
  model.otherwise(({ body, messages }) => {
    const prompt = messages[1].text.length / 4;
    return prompt + body.max_tokens > W ? refusal(words(prompt, body.max_tokens)) : "OK";
  });
  const ofTokens = (count) => [user("word".repeat(count))];
  await ask(target, ofTokens(4000));
  await ask(target, ofTokens(9000));
  expect(model.requests).toHaveLength(3);
  const error = await failure(ask(target, ofTokens(15_000)));
  expect(error).toBeInstanceOf(ContextOverflow);
  expect(error.limit).toBe(W);
});
