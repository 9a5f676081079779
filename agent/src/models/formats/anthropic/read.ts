import type {
  ContentBlock,
  Message,
  MessageDeltaUsage,
  RawContentBlockDelta,
  RawMessageStreamEvent,
  StopReason,
} from "@anthropic-ai/sdk/resources/messages";
import type { Draft, Slot } from "../../draft.ts";
import type { Loose } from "../../json.ts";
import type { Reader } from "../format.ts";

const stops: Partial<Record<StopReason, Draft["stop"]>> = {
  max_tokens: "length",
  model_context_window_exceeded: "length",
  refusal: "refusal",
};

function openBlock(draft: Draft, block: Loose<ContentBlock>): Slot | undefined {
  if (block.type === "tool_use") {
    const slot = draft.openCall(block.id, block.name);
    // In a stream the input starts as an empty object, and the real one follows in pieces.
    if (Object.keys(block.input ?? {}).length > 0) draft.write(slot, JSON.stringify(block.input));
    return slot;
  }
  if (block.type !== "text" && block.type !== "thinking" && block.type !== "redacted_thinking") return undefined;
  const slot = draft.open(block.type === "text" ? "text" : "reasoning");
  if (block.type === "text") draft.write(slot, block.text);
  if (block.type === "redacted_thinking") slot.block.opaque = { redacted: block.data };
  if (block.type === "thinking") {
    slot.block.opaque = { signature: block.signature ?? "" };
    draft.write(slot, block.thinking);
  }
  return slot;
}

function extendBlock(draft: Draft, slot: Slot, delta: Loose<RawContentBlockDelta>): void {
  if (delta.type === "text_delta") draft.write(slot, delta.text);
  if (delta.type === "thinking_delta") draft.write(slot, delta.thinking);
  if (delta.type === "input_json_delta") draft.write(slot, delta.partial_json);
  if (delta.type === "signature_delta") slot.block.opaque = { signature: delta.signature ?? "" };
}

export function createReader(draft: Draft): Reader {
  const slots = new Map<unknown, Slot | undefined>();
  let uncached = 0;

  /** Later figures replace earlier ones. Unlike ours, this format's input leaves out what the cache held. */
  function count(usage: Loose<MessageDeltaUsage> | null | undefined): void {
    uncached = usage?.input_tokens || uncached;
    const cacheRead = usage?.cache_read_input_tokens || draft.usage.cacheRead || 0;
    const cacheWrite = usage?.cache_creation_input_tokens || draft.usage.cacheWrite || 0;
    const output = usage?.output_tokens ?? draft.usage.output;
    draft.usage = { input: uncached + cacheRead + cacheWrite, output, cacheRead, cacheWrite };
  }

  function end(reason: StopReason | null | undefined): void {
    if (reason) draft.stop = stops[reason] ?? "end";
  }

  return (payload) => {
    const event: Loose<RawMessageStreamEvent | Message> = payload;
    switch (event.type) {
      case "message_start":
        // Its output count is a placeholder.
        count({ ...event.message?.usage, output_tokens: undefined });
        return true;
      case "content_block_start":
        slots.set(event.index, openBlock(draft, event.content_block ?? {}));
        return true;
      case "content_block_delta": {
        const slot = slots.get(event.index);
        if (slot && event.delta) extendBlock(draft, slot, event.delta);
        return true;
      }
      case "message_delta":
        count(event.usage);
        end(event.delta?.stop_reason);
        return true;
      case "message_stop":
        draft.closed = true;
        return true;
      case "message":
        for (const block of event.content ?? []) openBlock(draft, block);
        count(event.usage);
        end(event.stop_reason);
        return true;
      default:
        return payload.type === "ping";
    }
  };
}
