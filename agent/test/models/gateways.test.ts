import { expect, test } from "vitest";
import { ask, call, callsOf, chunk, firstRetry, result, said, scripted, stranger, text, user } from "./support.ts";

const part = (index, id, name, args, extra = {}) =>
  chunk({ tool_calls: [{ index, id, function: { name, arguments: args }, ...extra }] });
const _ = undefined;
const [A, B] = ['{"a":1}', '{"b":2}'];

test.each([
  ["no index", [part(_, "x", "Read", '{"a"'), part(_, _, _, ":1}"), part(_, "y", "Read", B)]],
  ["one index", [part(0, "x", "Read", A), part(0, "y", "Read", '{"b"'), part(0, _, _, ":2}")]],
  ["no ids", [part(0, _, "Read", A), part(1, _, "Read", B)]],
  ["neither", [part(_, _, "Read", A), part(_, _, "Read", ""), part(_, _, _, B)]],
  ["one id", [part(0, "x", "Read", A), part(1, "x", "Read", '{"b"'), part(1, "x", _, ":2}")]],
  ["interleaving", [part(0, "x", "Read", '{"a"'), part(1, "y", "Read", B), part(0, _, _, ":1}")]],
  ["interleaving by id", [part(_, "x", "Read", '{"a"'), part(_, "y", "Read", B), part(_, "x", _, ":1}")]],
  ["a repeated name", [part(0, "x", "Read", '{"a"'), part(0, "", "Read", ":1}"), part(1, "y", "Read", B)]],
  ["an id per chunk", [part(0, "x", "Read", '{"a"'), part(0, "z", _, ":1}"), part(1, "y", "Read", B)]],
  ["a late name", [part(0, "x", _, ""), part(0, _, "Read", A), part(1, "y", "Read", B)]],
  ["a final echo", [part(0, "x", "Read", A), part(1, "y", "Read", B), part(1, "y", "Read", B)]],
  ["an empty entry", [part(0, "x", "Read", A), part(1, "y", "Read", B), part(2, "", "", "")]],
])("two calls with %s, ending in stop", async (_name, deltas) => {
  const { model, target } = await scripted();
  model.script({ raw: [...deltas, chunk({}, "stop"), "[DONE]"] });
  const reply = await ask(target);
  expect(reply).toMatchObject({
    stop: "end",
    blocks: [
      { name: "Read", arguments: A },
      { name: "Read", arguments: B },
    ],
  });
  expect(new Set(reply.blocks.map(({ id }) => id).filter(Boolean)).size).toBe(2);
});

test("an id that an earlier reply used is replaced", async () => {
  const { model, target } = await scripted();
  model.script({ raw: [part(0, "call_0", "Read", A), chunk({}, "tool_calls")] });
  const reply = await ask(target, [user("Hello"), stranger(call("call_0")), result("call_0", "done")]);
  expect(callsOf(reply)[0].id).not.toBe("call_0");
});

test("signatures and reasoning details go back as they came", async () => {
  const { model, target } = await scripted();
  const extra_content = { google: { thought_signature: "signed" } };
  const detail = (fields) => ({ reasoning_details: [{ type: "reasoning.text", index: 0, ...fields }] });
  model.script({
    raw: [
      chunk({ reasoning: "a", ...detail({ text: "a", signature: "" }) }),
      chunk({ reasoning: "b", ...detail({ text: "b", signature: "s" }) }),
      part(0, "functions.Read:0", "Read", A, { extra_content }),
      chunk({}, "tool_calls"),
    ],
  });
  await ask(target, [user("Hello"), said(await ask(target)), result("functions.Read:0", "done")]);
  expect(model.requests[1].body.messages[2]).toEqual({
    role: "assistant",
    content: null,
    reasoning: "ab",
    ...detail({ text: "ab", signature: "s" }),
    tool_calls: [{ id: "functions.Read:0", type: "function", function: { name: "Read", arguments: A }, extra_content }],
  });
});

test("content in typed chunks, keep-alives, zero usage and no finish reason", async () => {
  const { model, target } = await scripted();
  const content = [{ type: "thinking", thinking: [text("Hm")] }, text("Hi")];
  const usage = { prompt_tokens: 0, completion_tokens: 0 };
  model.script({ raw: ["ping", { choices: [] }, chunk({ content }), { choices: null, usage }, "[DONE]"] });
  expect(await ask(target)).toMatchObject({ blocks: [{ text: "Hm" }, text("Hi")], usage: { estimated: true } });
});

test.each([
  ["a clean close with no ending", [chunk({ content: "Hi" })], "cutOff"],
  ["an ending inside a call", [part(0, "x", "Read", '{"a"'), "[DONE]"], "cutOff"],
  ["a damaged event", [chunk({ content: "Hi" }), '{"choices":[', chunk({}, "stop")], "cutOff"],
  ["a field of the wrong type", [chunk({ tool_calls: 5 }), chunk({}, "stop")], "cutOff"],
  ["no events", [], "cutOff"],
  ["an error amid the reply", [chunk({ content: "Hi" }), { error: { message: "Overloaded" } }], "serverError"],
  ["an error as the finish reason", [chunk({ content: "Hi" }, "error")], "serverError"],
])("%s is not a complete reply", async (_name, raw, code) => {
  const { model, target } = await scripted();
  model.script({ raw });
  expect((await firstRetry(target)).problem.code).toBe(code);
});

test("arguments in 20,000 pieces arrive whole", async () => {
  const { model, target } = await scripted();
  const pieces = Array.from({ length: 20_000 }, () => part(0, _, _, "{}"));
  model.script({ raw: [part(0, "x", "Write", '{"c":"'), ...pieces, part(0, _, _, '"}'), chunk({}, "stop")] });
  expect(JSON.parse((await ask(target)).blocks[0].arguments).c).toBe("{}".repeat(20_000));
});
