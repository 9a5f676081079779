import type { ChatCompletionChunk } from "openai/resources/chat/completions";
import type { CompletionUsage } from "openai/resources/completions";
import { type Fields, isFields } from "../../../system/json.ts";
import type { Draft, Slot } from "../../draft.ts";
import { Rejection } from "../../errors.ts";
import type { Loose } from "../../json.ts";
import type { Reader } from "../format.ts";
import { CallSorter } from "./calls.ts";

/** Mistral sends lists of these in place of a string. */
interface ContentChunk {
  text?: string;
  thinking?: ContentChunk[];
}

type Delta = Omit<Loose<ChatCompletionChunk.Choice.Delta>, "content"> & {
  content?: string | ContentChunk[] | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: Fields[] | null;
} & Fields;

type Usage = Loose<CompletionUsage> & { prompt_cache_hit_tokens?: number; cached_tokens?: number };

interface Chunk {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null; usage?: Usage }[] | null;
  usage?: Usage | null;
  x_groq?: { usage?: Usage };
}

/** Message fields in which Google and GitHub keep signatures. Any other could be refused on its way back. */
const SIGNATURE_FIELDS = ["extra_content", "reasoning_opaque"];

const stops: Record<string, Draft["stop"]> = {
  length: "length",
  max_tokens: "length",
  model_length: "length",
  content_filter: "refusal",
  sensitive: "refusal",
};

/** OpenRouter streams each of its reasoning details in pieces, and wants them back whole. */
function mergeDetail(details: Fields[], piece: Fields): void {
  const last = details.at(-1);
  const field = piece.type === "reasoning.summary" ? "summary" : "text";
  if (!last || last.type !== piece.type || last.index !== piece.index || "data" in piece) {
    details.push({ ...piece });
    return;
  }
  const joined = `${last[field] ?? ""}${piece[field] ?? ""}`;
  for (const [name, value] of Object.entries(piece)) last[name] ||= value;
  last[field] = joined;
}

export function createReader(draft: Draft): Reader {
  const calls = new CallSorter(draft);
  const details: Fields[] = [];
  let text: Slot | undefined;
  let reasoning: Slot | undefined;
  let refused = false;

  function say(piece: string | null | undefined): void {
    if (!piece) return;
    text ??= draft.open("text");
    draft.write(text, piece);
  }

  function reason(piece: string | null | undefined, opaque?: Fields): void {
    reasoning ??= draft.open("reasoning");
    if (opaque) reasoning.block.opaque = Object.assign(reasoning.block.opaque ?? {}, opaque);
    draft.write(reasoning, piece);
  }

  function readDelta(delta: Delta): void {
    if (delta.reasoning_content) reason(delta.reasoning_content);
    else if (delta.reasoning) reason(delta.reasoning, { field: "reasoning" });
    for (const piece of delta.reasoning_details ?? []) {
      mergeDetail(details, piece);
      reason("", { reasoning_details: details });
    }
    if (Array.isArray(delta.content)) {
      for (const chunk of delta.content) {
        for (const thought of chunk.thinking ?? []) reason(thought.text);
        say(chunk.text);
      }
    } else {
      say(delta.content);
    }
    for (const field of SIGNATURE_FIELDS) if (delta[field]) reason("", { [field]: delta[field] });
    refused ||= Boolean(delta.refusal);
    say(delta.refusal);
    for (const call of delta.tool_calls ?? []) calls.add(call);
  }

  /** In a reply that was not streamed, every entry is a whole call, whatever its index. */
  const numbered = (message: Delta): Delta => ({
    ...message,
    tool_calls: message.tool_calls?.map((call, index) => ({ ...call, index })),
  });

  return (payload) => {
    const chunk: Chunk = payload;
    const choice = chunk.choices?.[0];
    const usage = chunk.usage ?? choice?.usage ?? chunk.x_groq?.usage;
    if (usage?.prompt_tokens || usage?.completion_tokens) {
      draft.usage = {
        input: usage.prompt_tokens,
        output: usage.completion_tokens,
        cacheRead: usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens,
        cacheWrite: usage.prompt_tokens_details?.cache_write_tokens,
      };
    }
    if (!choice) return Array.isArray(chunk.choices);

    if (isFields(choice.delta)) readDelta(choice.delta);
    else if (choice.message && draft.isEmpty) readDelta(numbered(choice.message));
    const finish = choice.finish_reason;
    if (finish && /error|insufficient/.test(finish)) throw new Rejection(502, `The reply ended with "${finish}".`);
    if (finish) draft.stop = refused ? "refusal" : (stops[finish] ?? draft.stop ?? "end");
    return true;
  };
}
