import type { Response, ResponseOutputItem, ResponseStreamEvent } from "openai/resources/responses/responses";
import type { Fields } from "../../../system/json.ts";
import type { Draft, Slot } from "../../draft.ts";
import { Rejection } from "../../errors.ts";
import type { Loose } from "../../json.ts";
import type { Reader } from "../format.ts";

type Item = Loose<ResponseOutputItem>;

/** Not every server numbers its items, and not every one keeps their ids steady. */
const keyOf = (event: Fields, item?: Fields): unknown =>
  event.output_index ?? event.item_id ?? item?.id ?? item?.call_id;

const present = (fields: Fields): Fields => Object.fromEntries(Object.entries(fields).filter(([, value]) => value));

export function createReader(draft: Draft): Reader {
  const slots = new Map<unknown, Slot>();
  const finished = new Set<unknown>();
  let refused = false;

  function slotFor(key: unknown, open: () => Slot): Slot {
    const slot = slots.get(key) ?? open();
    slots.set(key, slot);
    return slot;
  }
  const prose = (key: unknown, type: "text" | "reasoning"): Slot => slotFor(key, () => draft.open(type));

  /** Writes what the deltas have not brought: some servers send none. */
  function catchUp(slot: Slot, whole: string): void {
    const written = slot.block.type === "toolCall" ? slot.block.arguments : slot.block.text;
    if (whole.startsWith(written)) draft.write(slot, whole.slice(written.length));
  }

  function finishItem(key: unknown, item: Item): void {
    finished.add(key);
    if (item.type === "function_call") {
      const slot = slotFor(key, () => draft.openCall(item.call_id, item.name));
      catchUp(slot, item.arguments ?? "");
      slot.block.opaque = present({ id: item.id });
    } else if (item.type === "reasoning") {
      const { id, summary, content, encrypted_content } = item;
      const slot = prose(key, "reasoning");
      catchUp(slot, ((summary?.length ? summary : content) ?? []).map((part) => part.text).join("\n\n"));
      slot.block.opaque = present({ id, summary, content: content?.length && content, encrypted_content });
    } else if (item.type === "message") {
      const parts = item.content ?? [];
      refused ||= parts.some((part) => part.type === "refusal");
      const slot = prose(key, "text");
      catchUp(slot, parts.map((part) => ("refusal" in part ? part.refusal : "text" in part ? part.text : "")).join(""));
      slot.block.opaque = present({ id: item.id, phase: item.phase });
    }
  }

  function end({ status, output, usage, error, incomplete_details }: Loose<Response>): void {
    if (status === "failed" || status === "cancelled") throw Rejection.within(error ?? { message: status });
    // When it is the only event, or the items were left open, the final one has them all.
    if (finished.size === 0) {
      const keys = [...slots.keys()];
      for (const [index, item] of (output ?? []).entries()) finishItem(keys[index] ?? index, item);
    }
    draft.usage = {
      input: usage?.input_tokens,
      output: usage?.output_tokens,
      cacheRead: usage?.input_tokens_details?.cached_tokens,
      cacheWrite: usage?.input_tokens_details?.cache_write_tokens,
    };
    const filtered = incomplete_details?.reason === "content_filter";
    draft.stop = refused || filtered ? "refusal" : status === "incomplete" ? "length" : "end";
    draft.closed = true;
  }

  return (payload) => {
    const event: Loose<ResponseStreamEvent> = payload;
    switch (event.type) {
      case "response.output_item.added": {
        const { item } = event;
        if (item?.type === "function_call")
          slotFor(keyOf(payload, item), () => draft.openCall(item.call_id, item.name));
        break;
      }
      case "response.output_text.delta":
      case "response.refusal.delta":
        draft.write(prose(keyOf(payload), "text"), event.delta);
        break;
      case "response.reasoning_summary_part.added":
        if (event.summary_index) draft.write(prose(keyOf(payload), "reasoning"), "\n\n");
        break;
      case "response.reasoning_summary_text.delta":
      case "response.reasoning_text.delta":
        draft.write(prose(keyOf(payload), "reasoning"), event.delta);
        break;
      case "response.function_call_arguments.delta": {
        const slot = slots.get(keyOf(payload));
        if (slot) draft.write(slot, event.delta);
        break;
      }
      case "response.output_item.done":
        if (event.item) finishItem(keyOf(payload, event.item), event.item);
        break;
      case "response.completed":
        end({ status: "completed", ...event.response });
        break;
      case "response.incomplete":
        end({ ...event.response, status: "incomplete" });
        break;
      case "response.failed":
        end({ ...event.response, status: "failed" });
        break;
      default:
        if (!Array.isArray(payload.output)) return String(payload.type).startsWith("response.");
        end(payload);
    }
    return true;
  };
}
