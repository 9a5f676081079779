import type { ChatCompletionChunk } from "openai/resources/chat/completions";
import type { ToolCall } from "../../../transcripts/reply.ts";
import type { Draft, Slot } from "../../draft.ts";
import { isJsonObject, type Loose } from "../../json.ts";

export type CallDelta = Loose<ChatCompletionChunk.Choice.Delta.ToolCall>;

interface OpenCall extends Slot<ToolCall> {
  /** The server's `index`. */
  position?: number | null;
  /** The latest piece could be the end of the arguments. Saves parsing them after every piece. */
  mayBeWhole: boolean;
}

const isWhole = (call: OpenCall): boolean => call.mayBeWhole && isJsonObject(call.block.arguments);

/** Sorts deltas into calls. Gateways drop the index or the id, share one among calls, or repeat the name. */
export class CallSorter {
  private readonly calls: OpenCall[] = [];

  constructor(private readonly draft: Draft) {}

  add(delta: CallDelta): void {
    const { index, id, type: _, function: fields, ...unknown } = delta;
    // A few servers send the arguments as an object.
    const sent = fields?.arguments ?? "";
    const piece = typeof sent === "string" ? sent : JSON.stringify(sent);
    const carried = Object.entries(unknown).filter(([, value]) => value !== null);

    let call = this.continued(delta);
    if (!call) {
      if (!id && !fields?.name && !piece) return;
      call = { ...this.draft.openCall(id, fields?.name), position: index, mayBeWhole: false };
      this.calls.push(call);
    }
    call.block.id ||= id ?? "";
    this.draft.nameCall(call, fields?.name);
    if (carried.length > 0) call.block.opaque = { ...call.block.opaque, ...Object.fromEntries(carried) };
    if (piece === call.block.arguments && isWhole(call)) return;
    this.draft.write(call, piece);
    if (/\S/.test(piece)) call.mayBeWhole = piece.trimEnd().endsWith("}");
  }

  /** The call that a delta belongs to, unless it starts a new one. */
  private continued({ index, id, function: fields }: CallDelta): OpenCall | undefined {
    const name = fields?.name;
    const placed = this.calls.findLast((call) => typeof index !== "number" || call.position === index);
    if (!id) {
      if (!name) return placed ?? (fields?.arguments ? this.calls.at(-1) : undefined);
      const isAnother = placed?.block.name && (placed.block.name !== name || isWhole(placed));
      return isAnother ? undefined : placed;
    }
    if (placed?.block.id === id) return placed;
    const known = this.calls.findLast((call) => call.block.id === id);
    if (known) return !name || typeof index !== "number" || known.position === index ? known : undefined;
    // Without a name, a new id amid unfinished arguments comes from a server that numbers its chunks.
    return placed && !name && fields?.arguments && !isWhole(placed) ? placed : undefined;
  }
}
