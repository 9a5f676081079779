import type {
  ResponseCreateParamsStreaming,
  ResponseInputImage,
  ResponseInputItem,
  ResponseInputText,
  ResponseOutputMessage,
  ResponseReasoningItem,
} from "openai/resources/responses/responses";
import type { Block } from "../../../transcripts/reply.ts";
import { dataURL, joinText, withoutTrailingReasoning } from "../../history.ts";
import type { Message, Part } from "../../types.ts";
import type { Prepared } from "../format.ts";

/** What the reader keeps of an item. */
type Kept = Partial<Pick<ResponseReasoningItem, "id" | "encrypted_content" | "summary" | "content">> &
  Pick<ResponseOutputMessage, "phase">;

const MAX_CACHE_KEY = 64;

const keptOf = (block: Block): Kept => block.opaque ?? {};

const fromPart = (part: Part): ResponseInputText | ResponseInputImage =>
  part.type === "text"
    ? { type: "input_text", text: part.text }
    : { type: "input_image", image_url: dataURL(part), detail: "auto" };

/** Nothing is stored on the server, so reasoning can go back only with its content. */
const isReplayable = (block: Block): boolean =>
  Boolean(keptOf(block).encrypted_content || keptOf(block).content?.length);

function assistantItems(all: Block[]): ResponseInputItem[] {
  const blocks = withoutTrailingReasoning(all).filter((block) => block.type !== "reasoning" || isReplayable(block));
  // Ids tie items to the reasoning before them, and are refused without it.
  const withIds = blocks.some((block) => block.type === "reasoning");
  return blocks.map((block): ResponseInputItem => {
    const { id: keptId, phase, summary = [], content, encrypted_content } = keptOf(block);
    const id = withIds ? keptId : undefined;
    if (block.type === "reasoning") return { type: "reasoning", id: id ?? "", summary, content, encrypted_content };
    if (block.type === "toolCall") {
      return { type: "function_call", id, call_id: block.id, name: block.name, arguments: block.arguments };
    }
    const message = { type: "message", role: "assistant", phase } as const;
    if (!id) return { ...message, content: block.text };
    return {
      ...message,
      id,
      status: "completed",
      content: [{ type: "output_text", text: block.text, annotations: [] }],
    };
  });
}

function toItems(message: Message): ResponseInputItem[] {
  if (message.role === "assistant") return assistantItems(message.blocks);
  const content = message.content.map(fromPart);
  if (message.role === "user") return [{ type: "message", role: "user", content }];
  const output = content.every((part) => part.type === "input_text") ? joinText(message.content) : content;
  return [{ type: "function_call_output", call_id: message.callId, output }];
}

export function encode(request: Prepared): ResponseCreateParamsStreaming {
  return {
    model: request.model,
    stream: true,
    store: false,
    max_output_tokens: request.outputCap,
    prompt_cache_key: request.cacheKey.slice(0, MAX_CACHE_KEY),
    reasoning: { summary: "auto" },
    include: ["reasoning.encrypted_content"],
    // Strict mode, the default, would make every optional argument required.
    ...(request.tools.length > 0 && {
      tools: request.tools.map((tool) => ({ type: "function", ...tool, strict: false })),
    }),
    ...(request.system && { instructions: request.system }),
    input: request.messages.flatMap(toItems),
  };
}
