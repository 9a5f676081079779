import { apis } from "@wavedeck/protocol";
import { expect, test } from "vitest";
import { discoverModels, testConnection } from "../../src/models/discover.ts";
import { failure, refusal, scripted, serve, targetAt } from "./support.ts";

const { signal } = new AbortController();

async function listing(answer, api = "openai-chat") {
  const { url } = await serve((request, response) => response.end(JSON.stringify(answer(request.url))));
  return discoverModels(targetAt(url, api).endpoint, signal);
}

test.each(apis)("%s lists models and passes the test with one small request", async (api) => {
  const { model, target } = await scripted(api);
  expect(await discoverModels(target.endpoint, signal)).toEqual([{ id: "scripted-1" }, { id: "scripted-2" }]);
  model.script({ reasoning: "Hm", finish: "length" });
  await testConnection(target, signal);
  expect(model.requests.map(({ body }) => body.max_tokens ?? body.max_output_tokens)).toEqual([32]);
});

test("windows are read wherever servers put them, and only chat models are listed", async () => {
  const others = ["text-embedding-3-small", "whisper-1", "gpt-4o-mini-tts", "gpt-image-1", "gpt-4o-audio-preview"];
  const data = [
    { id: "a", context_length: 1000 },
    { id: "b", max_model_len: 2000 },
    { id: "c", meta: { n_ctx: 3000, n_ctx_train: 9000 } },
    { id: "d", meta: { n_ctx_train: 9000 } },
    { id: "e", type: "embeddings" },
    null,
    ...others.map((id) => ({ id })),
  ];
  const expected = [...["a", "b", "c"].map((id, n) => ({ id, contextWindow: 1000 * (n + 1) })), { id: "d" }];
  expect(await listing(() => ({ data }))).toEqual(expected);
  expect(await listing(() => data)).toEqual(expected);
  expect(await listing(() => ({ data: null }))).toEqual([]);
});

test("pages are followed until nothing new comes", async () => {
  const page = (url) => ({
    data: [{ id: url.includes("after_id=") ? "b" : "a", max_input_tokens: 9 }],
    has_more: true,
  });
  expect((await listing(page, "anthropic")).map(({ id }) => id)).toEqual(["a", "b"]);
});

test("errors say what to change, without a retry", async () => {
  const { model, target } = await scripted();
  const page = await serve((_, response) => response.end("<html><title>Dashboard</title></html>"));
  const advice = async (endpoint) => {
    const changed = { ...target, endpoint: { ...target.endpoint, ...endpoint } };
    const { message } = await failure(testConnection(changed, signal));
    return `${message}\n${(await failure(discoverModels(changed.endpoint, signal))).message}`;
  };
  expect(await advice({ baseURL: model.url.replace("/v1", "") })).toMatch(/try \S+\/v1,.*\n.*try \S+\/v1,/);
  expect(await advice({ baseURL: page.url })).toMatch(/web page.*\n.*web page/);
  expect(await advice({ apiKey: "wrong" })).toMatch(/Check the API key.*\n.*Check the API key/);
  expect(await advice({ apiKey: undefined })).toMatch(/needs an API key.*\n.*needs an API key/);

  model.script(refusal("Not Found", 404), refusal("model 'scripted-1' not found", 404), refusal("Busy", 503));
  for (const words of ["another API style", 'no model "scripted-1"', "failed (503)"]) {
    expect((await failure(testConnection(target, signal))).message).toContain(words);
  }
  await model.close();
  expect(await advice({})).toMatch(/Nothing is listening.*\nNothing is listening/);
});
