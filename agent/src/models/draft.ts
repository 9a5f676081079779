import { ProblemError, type Usage } from "@wavedeck/protocol";
import type { Block, Origin, Reply, ToolCall } from "../transcripts/reply.ts";
import { isJsonObject } from "./json.ts";
import { estimateTokens } from "./tokens.ts";
import type { Delta, ModelRequest } from "./types.ts";

/** Far beyond any model's output limit. */
const MAX_REPLY_CHARS = 8 * 1024 * 1024;

export const tooLarge = (): ProblemError =>
  new ProblemError("tooLarge", "The reply grew larger than any model writes, and was dropped. Check the server.");

/** Nine letters and digits, which even the strictest server takes back. */
const randomCallId = (): string => Math.random().toString(36).slice(2, 11).padEnd(9, "0");

/** A block that is being written, and its place in the reply. */
export interface Slot<Kind extends Block = Block> {
  block: Kind;
  index: number;
}

/** A reply while it arrives. Each format's reader fills it in. */
export class Draft {
  /** Set once the server has said why the reply ended. Until then it counts as cut. */
  stop?: Exclude<Reply["stop"], "broken">;
  /** The server has sent its last event. */
  closed = false;
  usage: Partial<Record<Exclude<keyof Usage, "estimated">, number | null>> = {};
  private readonly blocks: Block[] = [];
  private readonly deltas: Delta[] = [];
  private size = 0;

  get isEmpty(): boolean {
    return this.blocks.length === 0;
  }

  /** The last block is a call whose arguments are not whole. */
  get endsInsideCall(): boolean {
    const last = this.blocks.at(-1);
    return last?.type === "toolCall" && !isJsonObject(last.arguments);
  }

  open(type: "text" | "reasoning"): Slot {
    return this.add({ type, text: "" });
  }

  openCall(id: string | null | undefined, name: string | null | undefined): Slot<ToolCall> {
    const slot = this.add<ToolCall>({ type: "toolCall", id: id ?? "", name: "", arguments: "" });
    this.nameCall(slot, name);
    return slot;
  }

  nameCall({ block, index }: Slot<ToolCall>, name: string | null | undefined): void {
    if (block.name || !name || typeof name !== "string") return;
    block.name = name;
    this.deltas.push({ type: "toolCall", index, name });
  }

  /** Extends a block's text or a call's arguments. */
  write({ block, index }: Slot, piece: string | null | undefined): void {
    if (!piece || typeof piece !== "string") return;
    this.size += piece.length;
    if (this.size > MAX_REPLY_CHARS) throw tooLarge();
    if (block.type === "toolCall") {
      block.arguments += piece;
    } else {
      block.text += piece;
      this.deltas.push({ type: block.type, index, text: piece });
    }
  }

  /** What has been written since the last time. */
  takeDeltas(): Delta[] {
    return this.deltas.splice(0);
  }

  finish(origin: Origin, request: ModelRequest, outputCap: number): Reply {
    const usage = this.completeUsage(origin, request);
    // Some servers report a normal end even when the limit cut the reply.
    const hitLimit = this.usage.output === outputCap || (usage.output > outputCap && this.endsInsideCall);
    const stop = hitLimit ? "length" : (this.stop ?? "end");
    const isSound = (block: Block, index: number): boolean =>
      block.type !== "toolCall" ||
      stop === "end" ||
      // The last call goes even if it parses, because some servers close cut arguments themselves.
      (stop === "length" && index < this.blocks.length - 1 && isJsonObject(block.arguments));
    const blocks = this.blocks.filter(isSound);
    completeCalls(blocks, request);
    return { origin, blocks, usage, stop };
  }

  private add<Kind extends Block>(block: Kind): Slot<Kind> {
    return { block, index: this.blocks.push(block) - 1 };
  }

  /** Servers that do not count send nothing, or zeros. */
  private completeUsage(origin: Origin, request: ModelRequest): Usage {
    const { input, output, cacheRead, cacheWrite } = this.usage;
    const hasOutput = isCount(output) && (output > 0 || isCount(input, 1));
    return {
      input: isCount(input, 1) ? input : estimateTokens(request),
      output: hasOutput ? output : estimateTokens([{ role: "assistant", origin, blocks: this.blocks }]),
      cacheRead: isCount(cacheRead) ? cacheRead : 0,
      cacheWrite: isCount(cacheWrite) ? cacheWrite : 0,
      estimated: !isCount(input, 1) || !hasOutput,
    };
  }
}

const isCount = (value: unknown, least = 0): value is number => typeof value === "number" && value >= least;

const callsIn = (blocks: Block[]): ToolCall[] => blocks.filter((block) => block.type === "toolCall");

/** Servers leave ids out, or count from zero in every reply, and send no arguments for a tool that takes none. */
function completeCalls(blocks: Block[], { messages }: ModelRequest): void {
  const earlier = messages.flatMap((message) => (message.role === "assistant" ? callsIn(message.blocks) : []));
  const used = new Set(earlier.map((call) => call.id));
  for (const call of callsIn(blocks)) {
    while (!call.id || typeof call.id !== "string" || used.has(call.id)) call.id = randomCallId();
    used.add(call.id);
    if (!/\S/.test(call.arguments)) call.arguments = "{}";
  }
}
