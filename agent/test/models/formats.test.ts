import { apis } from "@wavedeck/protocol";
import { describe, expect, test } from "vitest";
import { ask, call, callsOf, image, result, said, scripted, stranger, text, user } from "./support.ts";

const twoCalls = [
  { name: "Read", input: { file_path: "a" } },
  { name: "Read", input: { file_path: "b" } },
];

describe.each(apis)("%s", (api) => {
  test("streams reasoning, text, parallel calls and usage", async () => {
    const { model, target } = await scripted(api);
    model.script({ reasoning: "Hm", text: ["你", "好"], calls: twoCalls, usage: { input: 12, output: 7 } });
    const deltas = [];
    expect(await ask(target, undefined, { onDelta: (delta) => deltas.push(delta) })).toMatchObject({
      origin: { provider: "test", api, model: "scripted-1" },
      stop: "end",
      usage: { input: 12, output: 7, cacheRead: 0, cacheWrite: 0, estimated: false },
      blocks: [
        { type: "reasoning", text: "Hm" },
        text("你好"),
        { name: "Read", arguments: '{"file_path":"a"}' },
        { name: "Read", arguments: '{"file_path":"b"}' },
      ],
    });
    expect(deltas).toEqual([
      { type: "reasoning", index: 0, text: "Hm" },
      { type: "text", index: 1, text: "你" },
      { type: "text", index: 1, text: "好" },
      { type: "toolCall", index: 2, name: "Read" },
      { type: "toolCall", index: 3, name: "Read" },
    ]);
  });

  test("replays stored reasoning to the model that wrote it, and to no other", async () => {
    const { model, target } = await scripted(api);
    model.script({ reasoning: "Private thought", calls: twoCalls });
    const reply = JSON.parse(JSON.stringify(await ask(target)));
    const history = [user("Hello"), said(reply), ...callsOf(reply).map(({ id }) => result(id, "done"))];
    await ask(target, history);
    await ask({ ...target, model: "scripted-2" }, history);
    const [, own, other] = model.requests.map(({ body }) => JSON.stringify(body));
    expect(own).toContain("Private thought");
    expect(own).toMatch(/"reasoning_content":|"signature":"signed-|"encrypted_content":"sealed-/);
    expect(other).not.toMatch(/Private thought|signed-|sealed-/);
  });

  test("labels its own count when the stream has no usage", async () => {
    const { model, target } = await scripted(api);
    model.script({ text: "word ".repeat(80), usage: null });
    const { usage } = await ask(target, [user("x".repeat(4000))]);
    expect(usage.estimated).toBe(true);
    expect(usage.input).toBeGreaterThan(1000);
    expect(usage.output).toBeGreaterThanOrEqual(100);
  });

  test("drops the call that the output limit cut", async () => {
    const { model, target } = await scripted(api);
    model.script({
      text: "Writing",
      calls: [twoCalls[0], { name: "Write", input: '{"content":"ab' }],
      finish: "length",
    });
    expect(await ask(target)).toMatchObject({ stop: "length", blocks: [text("Writing"), { name: "Read" }] });
  });

  test("sees that a reply was cut when the server reports a normal end at the limit", async () => {
    const { model, target } = await scripted(api, { maxOutputTokens: 50 });
    model.script({ calls: [{ name: "Write", input: '{"content":"ab' }], usage: { input: 9, output: 50 } });
    expect(await ask(target)).toMatchObject({ stop: "length", blocks: [] });
    model.script({ text: "The capital of", usage: { input: 9, output: 50 } });
    expect((await ask(target)).stop).toBe("length");
  });

  test("keeps invalid arguments in the reply, and replays valid ones", async () => {
    const { model, target } = await scripted(api);
    model.script({ calls: [{ name: "Read", input: "{oops" }] });
    const reply = await ask(target);
    expect(reply.blocks).toMatchObject([{ arguments: "{oops" }]);
    await ask(target, [user("Hello"), said(reply), result(reply.blocks[0].id, "Not JSON")]);
    expect(model.requests[1].messages[2].calls[0].input).toEqual({});
  });

  test("sends images, also from tools, or a note to a model without vision", async () => {
    const { model, target } = await scripted(api);
    const history = [user("See", image), stranger(call("a"), call("b")), result("a", image), result("b", "text")];
    await ask(target, history);
    await ask({ ...target, vision: false }, history);
    const [seeing, blind] = model.requests.map(({ body }) => JSON.stringify(body));
    expect(seeing.split(image.base64)).toHaveLength(3);
    expect(blind).not.toContain(image.base64);
    expect(blind.split("An image is left out")).toHaveLength(3);
  });

  test("lets options override and remove fields", async () => {
    const { model, target } = await scripted(api, { options: { temperature: 0.2, max_tokens: 77, tools: null } });
    await ask(target);
    const { body } = model.requests[0];
    expect([body.temperature, body.max_tokens ?? body.max_output_tokens, "tools" in body]).toEqual([0.2, 77, false]);
  });

  test("mends text that was clipped inside a character", async () => {
    const { model, target } = await scripted(api);
    await ask(target, [user("😀😀".slice(0, 3))]);
    expect(model.requests[0].messages[1].text).toBe("😀\ufffd");
  });
});

test.each(["anthropic", "openai-chat"])("%s marks the prompt and the last two requests for the cache", async (api) => {
  const { model, target } = await scripted(api, { promptCaching: true });
  await ask(target, [user("1"), stranger(text("a")), user("2"), stranger(call("c")), result("c", "3")]);
  const { system, messages } = model.requests[0].body;
  const marked = [...(system ?? []), ...messages].map((entry) => JSON.stringify(entry).includes("cache_control"));
  expect(marked).toEqual([true, false, false, true, false, true]);
});

test("Responses stores nothing on the server and names its cache", async () => {
  const { model, target } = await scripted("openai-responses");
  await ask(target);
  expect(model.requests[0].body).toMatchObject({
    store: false,
    prompt_cache_key: "session-1",
    include: ["reasoning.encrypted_content"],
    tools: [{ name: "Read", strict: false }],
  });
});

test("Anthropic's input includes the cache, and redacted thinking goes back", async () => {
  const { model, target } = await scripted("anthropic");
  const usage = { input_tokens: 5, cache_read_input_tokens: 100, cache_creation_input_tokens: 20, output_tokens: 1 };
  const redacted = { type: "redacted_thinking", data: "sealed" };
  const use = { type: "tool_use", id: "t", name: "Read", input: {} };
  model.script({
    raw: [
      { type: "message_start", message: { usage } },
      { type: "content_block_start", index: 0, content_block: redacted },
      { type: "content_block_start", index: 1, content_block: { type: "future_block" } },
      { type: "content_block_start", index: 2, content_block: use },
      { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 9 } },
      { type: "message_stop" },
    ],
  });
  const reply = await ask(target);
  expect(reply.usage).toEqual({ input: 125, output: 9, cacheRead: 100, cacheWrite: 20, estimated: false });
  await ask(target, [user("Hello"), said(reply), result("t", "done")]);
  expect(model.requests[1].body.messages[1].content).toEqual([redacted, use]);
});

const wholeReplies = {
  "openai-chat": (finish_reason = "stop") => ({
    choices: [
      {
        message: { content: "Hi", tool_calls: [{ id: "c", function: { name: "Read", arguments: { a: 1 } } }] },
        finish_reason,
      },
    ],
    usage: { prompt_tokens: 3, completion_tokens: 2 },
  }),
  anthropic: (filtered) => ({
    type: "message",
    content: [text("Hi"), { type: "tool_use", id: "c", name: "Read", input: { a: 1 } }],
    stop_reason: filtered ? "refusal" : "tool_use",
    usage: { input_tokens: 3, output_tokens: 2 },
  }),
  "openai-responses": (reason) => ({
    status: reason ? "incomplete" : "completed",
    incomplete_details: { reason },
    error: null,
    output: [
      { type: "message", content: [{ type: "output_text", text: "Hi" }] },
      { type: "function_call", call_id: "c", name: "Read", arguments: '{"a":1}' },
    ],
    usage: { input_tokens: 3, output_tokens: 2 },
  }),
};

test.each(apis)("%s reads a reply that was not streamed, and runs no call of a refused one", async (api) => {
  const { model, target } = await scripted(api);
  model.script({ status: 200, body: wholeReplies[api]() }, { status: 200, body: wholeReplies[api]("content_filter") });
  const usage = { input: 3, output: 2 };
  expect(await ask(target)).toMatchObject({ stop: "end", usage, blocks: [text("Hi"), call("c", '{"a":1}')] });
  expect(await ask(target)).toMatchObject({ stop: "refusal", blocks: [text("Hi")] });
});
