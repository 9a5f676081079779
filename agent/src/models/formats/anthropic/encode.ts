import type {
  Base64ImageSource,
  ContentBlockParam,
  ImageBlockParam,
  MessageCreateParamsStreaming,
  TextBlockParam,
  ThinkingConfigParam,
} from "@anthropic-ai/sdk/resources/messages";
import type { Block } from "../../../transcripts/reply.ts";
import { withoutTrailingReasoning } from "../../history.ts";
import type { Message, Part } from "../../types.ts";
import type { Prepared } from "../format.ts";

interface Turn {
  role: "user" | "assistant";
  content: ContentBlockParam[];
}

const CACHE_POINT = { cache_control: { type: "ephemeral" } } as const;
const LEAST_BUDGET = 1024;
const USUAL_BUDGET = 16_000;

function fromPart(part: Part): TextBlockParam | ImageBlockParam {
  if (part.type === "text") return { type: "text", text: part.text };
  const media_type = part.mediaType as Base64ImageSource["media_type"];
  return { type: "image", source: { type: "base64", media_type, data: part.base64 } };
}

function fromBlock(block: Block): ContentBlockParam {
  if (block.type === "text") return { type: "text", text: block.text };
  if (block.type === "toolCall") {
    return { type: "tool_use", id: block.id, name: block.name, input: JSON.parse(block.arguments) };
  }
  const { redacted, signature = "" } = block.opaque ?? {};
  return redacted
    ? { type: "redacted_thinking", data: String(redacted) }
    : { type: "thinking", thinking: block.text, signature: String(signature) };
}

function toTurn(message: Message): Turn {
  if (message.role === "assistant") {
    return { role: "assistant", content: withoutTrailingReasoning(message.blocks).map(fromBlock) };
  }
  const content = message.content.map(fromPart);
  if (message.role === "user") return { role: "user", content };
  // A result that is marked as an error may hold only text.
  const is_error = message.isError && content.every((block) => block.type === "text");
  return { role: "user", content: [{ type: "tool_result", tool_use_id: message.callId, content, is_error }] };
}

function toTurns(messages: Message[]): Turn[] {
  const turns: Turn[] = [];
  for (const turn of messages.map(toTurn)) {
    const last = turns.at(-1);
    if (last?.role === turn.role) last.content.push(...turn.content);
    else turns.push(turn);
  }
  // The cache is searched only some blocks back from a mark, so the end of the previous request gets one too.
  for (const { content } of turns.filter(({ role }) => role === "user").slice(-2)) {
    Object.assign(content.at(-1) ?? {}, CACHE_POINT);
  }
  return turns;
}

function thinking({ quirks, outputCap }: Prepared): ThinkingConfigParam | undefined {
  // Newer models keep their thinking hidden unless asked.
  if (!quirks.thinking) return { type: "adaptive", display: "summarized" };
  const budget = Math.min(USUAL_BUDGET, Math.floor(outputCap / 2));
  return quirks.thinking === "budget" && budget >= LEAST_BUDGET
    ? { type: "enabled", budget_tokens: budget }
    : undefined;
}

export function encode(request: Prepared): MessageCreateParamsStreaming {
  return {
    model: request.model,
    stream: true,
    max_tokens: request.outputCap,
    thinking: thinking(request),
    ...(request.tools.length > 0 && {
      tools: request.tools.map(({ name, description, parameters }) => ({
        name,
        description,
        input_schema: { ...parameters, type: "object" },
      })),
    }),
    ...(request.system && { system: [{ type: "text", text: request.system, ...CACHE_POINT }] }),
    messages: toTurns(request.messages),
  };
}
