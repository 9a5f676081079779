import type { ModelInfo } from "@wavedeck/protocol";
import type { Endpoint, Target } from "../settings/types.ts";
import { type Fields, fields } from "../system/json.ts";
import { diagnose, wrongEndpoint } from "./diagnose.ts";
import { tooLarge } from "./draft.ts";
import { Rejection } from "./errors.ts";
import { routeURL } from "./http/address.ts";
import { exchange } from "./http/exchange.ts";
import { Inquiry } from "./inquiry.ts";
import { parseJson } from "./json.ts";
import type { ModelRequest } from "./types.ts";

const PATIENCE_MS = 20_000;
const MAX_PAGES = 50;
const MAX_PAGE_CHARS = 16 * 1024 * 1024;

const NOT_FOR_CHAT =
  /embed|rerank|moderation|whisper|transcri|dall-e|(?:^|[-_/])(?:tts|asr|audio|speech|realtime|image|imagen|veo|sora|bge)(?:$|[-_:.\d])/i;

/** Under `meta`, llama.cpp also tells the size that the model was trained on, which is not what it serves. */
const WINDOW_FIELDS = [
  "loaded_context_length",
  "max_model_len",
  "max_input_tokens",
  "context_length",
  "context_window",
  "max_context_length",
  "n_ctx",
];

function canChat(entry: Fields): boolean {
  const outputs = fields(entry.architecture).output_modalities;
  if (Array.isArray(outputs) && !outputs.includes("text")) return false;
  if (fields(entry.capabilities).completion_chat === false) return false;
  return !NOT_FOR_CHAT.test(String(entry.id)) && !NOT_FOR_CHAT.test(String(entry.type));
}

function toInfo(entry: Fields): ModelInfo {
  const all = { ...fields(entry.meta), ...entry };
  const contextWindow = WINDOW_FIELDS.map((name) => Number(all[name])).find((size) => size > 0);
  return { id: String(entry.id), ...(contextWindow && { contextWindow }) };
}

async function readPage(
  endpoint: Endpoint,
  url: URL,
  signal: AbortSignal,
): Promise<{ entries: Fields[]; more: boolean }> {
  let text = "";
  const onText = (piece: string): boolean => {
    text += piece;
    if (text.length > MAX_PAGE_CHARS) throw tooLarge();
    return false;
  };
  await exchange({ endpoint, url, signal, patience: PATIENCE_MS, onText });
  const page = parseJson(text.trim());
  const { data = page, has_more, error } = fields(page);
  if (error) throw Rejection.within(page);
  // With no model installed, Ollama lists null.
  if (data !== null && !Array.isArray(data)) throw wrongEndpoint(endpoint, url, text);
  const entries = (data ?? []).map(fields).filter((entry) => typeof entry.id === "string" && entry.id !== "");
  return { entries, more: has_more === true };
}

/** The models that can chat, in the server's order. */
export async function discoverModels(endpoint: Endpoint, signal: AbortSignal): Promise<ModelInfo[]> {
  const url = routeURL(endpoint, "/models");
  const found = new Map<unknown, Fields>();
  try {
    for (let page = 0; page < MAX_PAGES; page++) {
      const before = found.size;
      const { entries, more } = await readPage(endpoint, url, signal);
      for (const entry of entries) found.set(entry.id, entry);
      if (!more || found.size === before) break;
      url.searchParams.set(endpoint.api === "anthropic" ? "after_id" : "after", String(entries.at(-1)?.id));
    }
  } catch (error) {
    throw error instanceof Rejection ? diagnose(error, endpoint, url) : error;
  }
  return [...found.values()].filter(canChat).map(toInfo);
}

const GREETING: ModelRequest = {
  system: "",
  tools: [],
  messages: [{ role: "user", content: [{ type: "text", text: "Reply with OK." }] }],
  cacheKey: "connection-test",
};

/** Asks for a few tokens, without retries. Throws a `ProblemError` that says what to change. */
export async function testConnection(target: Target, signal: AbortSignal): Promise<void> {
  // Someone is watching, so the wait is only as long as loading a local model takes.
  const endpoint = { ...target.endpoint, env: { WAVE_STALL_TIMEOUT_MS: "120000", ...target.endpoint.env } };
  await new Inquiry({ ...target, endpoint, maxOutputTokens: 32, options: {} }, GREETING, { signal }).run();
}
