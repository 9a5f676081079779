import { streamReply } from "../models/stream.ts";
import type { Delta, ModelRequest } from "../models/types.ts";
import type { Target } from "../settings/types.ts";
import type { Secrets } from "../system/secrets.ts";
import { blockId, type EntryOf, stampNow } from "../transcripts/entries.ts";
import { callItem, itemsOf } from "../transcripts/items.ts";
import type { Block, Reply } from "../transcripts/reply.ts";
import { noUsage } from "../transcripts/state.ts";
import type { Turn } from "./engine.ts";

interface Streaming {
  type: Block["type"];
  text: string;
  masker: ReturnType<Secrets["stream"]>;
}

/** Streams one reply into the view and records it. If it breaks off, the words that arrived are still kept. */
export async function requestReply(turn: Turn, target: Target, request: ModelRequest): Promise<EntryOf<"assistant">> {
  const { rows, signal, settings } = turn;
  const { id } = stampNow();
  const streaming = new Map<number, Streaming>();

  function onDelta(delta: Delta): void {
    const rowId = blockId(id, delta.index);
    let block = streaming.get(delta.index);
    if (!block) {
      block = { type: delta.type, text: "", masker: settings.secrets.stream() };
      streaming.set(delta.index, block);
      if (delta.type === "toolCall") rows.show(callItem(rowId, { name: delta.name, arguments: "{}" }));
      else rows.show({ type: delta.type, id: rowId, text: "", streaming: true });
    }
    if (delta.type === "toolCall") return;
    block.text += delta.text;
    rows.append(rowId, block.masker.push(delta.text));
  }

  function dropRows(except: string[] = []): void {
    for (const index of streaming.keys()) if (!except.includes(blockId(id, index))) rows.remove(blockId(id, index));
    streaming.clear();
  }

  async function record(reply: Reply): Promise<EntryOf<"assistant">> {
    const blocks = reply.blocks.map((block) =>
      block.type === "toolCall" ? block : { ...block, text: settings.secrets.mask(block.text) },
    );
    const entry: EntryOf<"assistant"> = { type: "assistant", ...stampNow(id), ...reply, blocks };
    await turn.record(entry);
    dropRows(itemsOf(entry).map((item) => item.id));
    return entry;
  }

  let reply: Reply;
  try {
    reply = await streamReply(target, request, {
      signal,
      onDelta,
      onRetry(retry) {
        dropRows();
        turn.report({ retry });
      },
    });
  } catch (error) {
    const blocks = [...streaming.values()].flatMap(({ type, text }) => (type === "toolCall" ? [] : [{ type, text }]));
    const origin = { provider: target.provider, api: target.endpoint.api, model: target.model };
    if (blocks.length > 0) await record({ origin, blocks, usage: noUsage, stop: "broken" });
    dropRows();
    throw error;
  }
  return record(reply);
}
