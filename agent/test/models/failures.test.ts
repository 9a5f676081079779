import { getEventListeners, once } from "node:events";
import { apis } from "@wavedeck/protocol";
import { expect, test, vi } from "vitest";
import { ContextOverflow } from "../../src/models/errors.ts";
import { ask, chunk, failure, firstRetry, KEY, refusal, scripted, serve, sse, targetAt, text } from "./support.ts";

const never = new Promise(() => {});

test.each([
  [
    "OpenAI",
    refusal("This model's maximum context length is 128000 tokens. However, your messages resulted in 130000 tokens."),
    128_000,
  ],
  [
    "Responses",
    { raw: [{ type: "error", code: "context_length_exceeded", message: "Your input exceeds the context window" }] },
  ],
  ["Anthropic", refusal("prompt is too long: 213462 tokens > 200000 maximum"), 200_000],
  [
    "Gemini",
    {
      status: 400,
      body: [refusal("The input token count (1196265) exceeds the maximum number of tokens allowed (1048575).").body],
    },
    1_048_575,
  ],
  [
    "llama.cpp",
    refusal("the request exceeds the available context size", 400, { n_prompt_tokens: 5000, n_ctx: 4096 }),
    4096,
  ],
  [
    "vLLM",
    refusal("This model's maximum context length is 8,192 tokens. However, your request has 9000 input tokens."),
    8192,
  ],
  [
    "LM Studio",
    { raw: [{ error: "the model is loaded with context length of only 4096 tokens, which is not enough" }] },
    4096,
  ],
  [
    "OpenRouter",
    refusal(
      "This endpoint's maximum context length is 131072 tokens. However, you requested about 172000 tokens (140000 of text input, 32000 in the output).",
    ),
    131_072,
  ],
  [
    "DeepSeek",
    refusal(
      "This model's maximum context length is 65536 tokens. However, you requested 102000 tokens (70000 in the messages, 32000 in the completion).",
    ),
    65_536,
  ],
  ["a web server", { status: 413, body: "<html><title>413 Request Entity Too Large</title>" }],
])("an overflow from %s", async (_name, step, limit = undefined) => {
  const { model, target } = await scripted();
  model.script(step);
  const error = await failure(ask(target));
  expect(error).toBeInstanceOf(ContextOverflow);
  expect([error.code, error.limit]).toEqual(["contextOverflow", limit]);
});

test.each([
  ["unauthorized", 1, refusal("Nope", 401)],
  ["unauthorized", 1, refusal("API key not valid. Please pass a valid API key.")],
  ["unknownModel", 1, refusal("The model `x` does not exist", 404)],
  ["unknownModel", 1, refusal("model: x", 404, { type: "not_found_error" })],
  ["wrongEndpoint", 1, refusal("Not Found", 404)],
  ["wrongEndpoint", 1, { status: 200, body: "<!doctype html><title>Sign in</title>" }],
  ["wrongEndpoint", 1, { status: 200, body: { error: "Unexpected endpoint or method. Returning 200 anyway" } }],
  ["wrongEndpoint", 1, { raw: [{ type: "message_start" }] }],
  ["rejected", 1, refusal("temperature is out of range")],
  ["quota", 1, refusal("Insufficient Balance", 402)],
  ["quota", 1, refusal("Your credit balance is too low")],
  ["quota", 3, refusal("You exceeded your current quota", 429, { code: "insufficient_quota" })],
  ["rateLimited", 6, refusal("Slow down", 429)],
  ["rateLimited", 1, { ...refusal("Slow down", 429), headers: { "retry-after": "3600" } }],
  ["serverError", 6, refusal("Overloaded", 529)],
])("%s after %i requests (%#)", async (code, requests, step) => {
  const { model, target } = await scripted();
  model.otherwise(step);
  expect((await failure(ask(target))).code).toBe(code);
  expect(model.requests).toHaveLength(requests);
});

test("the server's words are quoted, clipped and free of keys", async () => {
  const { model, target } = await scripted("openai-chat", { endpoint: { headers: { "X-Token": "header-secret" } } });
  target.endpoint.baseURL += "?key=query-secret";
  model.script(refusal(`Bad ${KEY} header-secret query-secret ${KEY.repeat(500)}`, 404));
  const { message } = await failure(ask(target));
  expect(message).toContain("The server said: Bad [key hidden]");
  expect(message).not.toMatch(/sk-|secret/);
  expect(message.length).toBeLessThan(700);
});

test.each(apis)("%s: a cut reply is voided and asked for again", async (api) => {
  const { model, target } = await scripted(api);
  model.script({ text: "Half", calls: [{ name: "Read", input: {} }], cut: true }, "Whole");
  const onRetry = vi.fn();
  const { signal } = new AbortController();
  expect((await ask(target, undefined, { onRetry, signal })).blocks).toMatchObject([text("Whole")]);
  expect(onRetry.mock.calls).toMatchObject([[{ attempt: 1, of: 5, problem: { code: "cutOff" } }], [null]]);
  expect(getEventListeners(signal, "abort")).toEqual([]);
});

test.each([
  ["seconds", () => ({ headers: { "retry-after": "50" } })],
  ["a date", () => ({ headers: { "retry-after": new Date(Date.now() + 51_000).toUTCString() } })],
  ["the body", () => ({ body: { error: { details: [{ retryDelay: "50s" }] } } })],
])("the countdown follows a wait given in %s, and Stop ends it", async (_name, step) => {
  const { model, target } = await scripted();
  const earliest = Date.now() + 49_000;
  model.script({ status: 429, ...step() });
  expect((await firstRetry(target)).at).toBeGreaterThan(earliest);
});

test.each([
  ["before the response", () => never],
  ["amid the reply", { text: "Half", hold: never }],
])("silence %s is a stall", async (_name, step) => {
  const { model, target } = await scripted("openai-chat", { endpoint: { env: { WAVE_STALL_TIMEOUT_MS: "50" } } });
  model.script(step);
  expect((await firstRetry(target)).problem.code).toBe("stalled");
});

test.each([
  ["node:http", undefined],
  ["fetch", fetch],
])("Stop closes the connection of %s and throws its reason", async (_name, fetch) => {
  let closed = never;
  const { url } = await serve((_, response) => {
    closed = once(response, "close");
    response.write(sse(chunk({ content: "Half" })));
  });
  const stop = new AbortController();
  const options = { signal: stop.signal, onDelta: () => stop.abort("stopped") };
  expect(await failure(ask(targetAt(url, "openai-chat", { endpoint: { fetch } }), undefined, options))).toBe("stopped");
  await closed;
});

test("Stop on a reused connection that has not answered sends nothing more", async () => {
  const { model, target } = await scripted();
  const stop = new AbortController();
  model.script("OK", () => {
    stop.abort("stopped");
    return never;
  });
  await ask(target);
  expect(await failure(ask(target, undefined, { signal: stop.signal }))).toBe("stopped");
  await ask(target);
  expect(model.requests).toHaveLength(3);
});

test("an error in the caller's handler is not taken for a cut", async () => {
  const { target } = await scripted();
  const onDelta = () => {
    throw new TypeError("Mine");
  };
  expect((await failure(ask(target, undefined, { onDelta }))).message).toBe("Mine");
});

test("a reply is whole when its connection lingers or breaks after the end", async () => {
  const endings = [(response) => response.write("data: [DONE]\n\n"), (response) => response.destroy()];
  const { url } = await serve((_, response) =>
    response.write(sse(chunk({ content: "Hi" }, "stop")), () => endings.shift()(response)),
  );
  expect((await ask(targetAt(url))).blocks).toEqual([text("Hi")]);
  expect((await ask(targetAt(url))).blocks).toEqual([text("Hi")]);
});

test.each([
  ["reply", 200, sse(chunk({ content: "x".repeat(65_536) })), "tooLarge"],
  ["event", 200, `data: ${"x".repeat(65_536)}`, "tooLarge"],
  ["error", 400, "x".repeat(65_536), "rejected"],
])("an endless %s is given up", async (_name, status, piece, code) => {
  const { url } = await serve((_, response) => {
    const pour = () => response.write(piece, (error) => error || pour());
    response.writeHead(status);
    pour();
  });
  expect((await failure(ask(targetAt(url)))).code).toBe(code);
});
