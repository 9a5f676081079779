import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, onTestFinished, vi } from "vitest";
import { startScriptedModel } from "../../../e2e/src/scripted-model.ts";
import { streamReply } from "../../src/models/stream.ts";

export let home = "";

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "wavedeck-models-"));
  vi.stubEnv("HOME", home);
  vi.stubEnv("USERPROFILE", home);
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true, force: true });
});

export const KEY = "sk-test-0123456789abcdef";
export const image = { type: "image", mediaType: "image/png", base64: "aW1hZ2U=" };
export const text = (text) => ({ type: "text", text });
export const user = (...parts) => ({ role: "user", content: parts.map((part) => (part.type ? part : text(part))) });
export const result = (callId, ...parts) => ({ ...user(...parts), role: "tool", callId, isError: false });
export const call = (id, args = "{}", name = "Read") => ({ type: "toolCall", id, name, arguments: args });
export const said = ({ origin, blocks }) => ({ role: "assistant", origin, blocks });
export const stranger = (...blocks) =>
  said({ origin: { provider: "other", api: "openai-chat", model: "other" }, blocks });
export const callsOf = (reply) => reply.blocks.filter((block) => block.type === "toolCall");

export const refusal = (message, status = 400, extra = {}) => ({
  status,
  body: { error: { message, ...extra } },
  headers: { "retry-after": "0" },
});

export const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
export const sse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

export function targetAt(baseURL, api = "openai-chat", { endpoint = {}, ...rest } = {}) {
  return {
    provider: "test",
    model: "scripted-1",
    endpoint: { api, baseURL, apiKey: KEY, headers: {}, env: {}, ...endpoint },
    maxInputTokens: 200_000,
    maxOutputTokens: 32_000,
    options: {},
    vision: true,
    promptCaching: false,
    ...rest,
  };
}

export function ask(target, messages = [user("Hello")], options = {}) {
  const tools = [{ name: "Read", description: "Reads a file.", parameters: { type: "object", properties: {} } }];
  const request = { system: "Be brief.", tools, messages, cacheKey: "session-1" };
  return streamReply(target, request, { signal: new AbortController().signal, ...options });
}

export const failure = (promise) =>
  promise.then(
    () => Promise.reject(new Error("It succeeded.")),
    (error) => error,
  );

/** The problem behind the first countdown, which it cancels. */
export function firstRetry(target) {
  const stop = new AbortController();
  return failure(ask(target, undefined, { signal: stop.signal, onRetry: (retry) => stop.abort(retry) }));
}

export async function scripted(api = "openai-chat", overrides = {}) {
  const model = await startScriptedModel({ apiKey: KEY });
  onTestFinished(() => model.close());
  return { model, target: targetAt(model.url, api, overrides) };
}

export async function listen(server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const { port } = server.address();
  return { port, sockets, url: `http://127.0.0.1:${port}` };
}

export const serve = (handler) => listen(createServer(handler));

export const sayHi = (request, response) =>
  request.resume().on("end", () => response.end(sse(chunk({ content: "Hi" }, "stop"))));
