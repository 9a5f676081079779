import type {
  ChatCompletionAssistantMessageParam,
  ChatCompletionContentPart,
  ChatCompletionContentPartText,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageFunctionToolCall,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import type { Fields } from "../../../system/json.ts";
import type { Block, ToolCall } from "../../../transcripts/reply.ts";
import { dataURL, joinText } from "../../history.ts";
import type { Quirks } from "../../quirks.ts";
import type { Message, Part } from "../../types.ts";
import type { Prepared } from "../format.ts";

/** What Google documents for calls that another model made. */
const UNSIGNED = { extra_content: { google: { thought_signature: "skip_thought_signature_validator" } } };

const text = (text: string): ChatCompletionContentPartText => ({ type: "text", text });

const contentPart = (part: Part): ChatCompletionContentPart =>
  part.type === "text" ? text(part.text) : { type: "image_url", image_url: { url: dataURL(part) } };

const toolCall = (call: ToolCall, needsSignature: boolean): ChatCompletionMessageFunctionToolCall => ({
  ...(needsSignature && UNSIGNED),
  ...call.opaque,
  id: call.id,
  type: "function",
  function: { name: call.name, arguments: call.arguments },
});

/** The reasoning goes back under the name that it came by. */
function reasoningFields(blocks: Block[]): Fields {
  const reasoning = blocks.find((block) => block.type === "reasoning");
  const { field = "reasoning_content", ...carried } = reasoning?.opaque ?? {};
  return { ...(reasoning?.text && { [String(field)]: reasoning.text }), ...carried };
}

function assistant(blocks: Block[], quirks: Quirks): ChatCompletionAssistantMessageParam {
  const calls = blocks
    .filter((block) => block.type === "toolCall")
    .map((call, index) => toolCall(call, index === 0 && quirks.signatureRequired === true));
  return {
    role: "assistant",
    content: joinText(blocks.filter((block) => block.type === "text")) || null,
    ...(quirks.reasoningRequired && { reasoning_content: "" }),
    ...reasoningFields(blocks),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

/** A tool message holds only text, so the images follow the last result as a user message. */
function moveImagesOutOfResults(messages: Message[]): Message[] {
  let images: Part[] = [];
  return messages.flatMap((message, index): Message[] => {
    if (message.role !== "tool") return [message];
    const own = message.content.filter((part) => part.type === "image");
    if (own.length > 0) images.push({ type: "text", text: `From the result of ${message.callId}:` }, ...own);
    if (images.length === 0 || messages[index + 1]?.role === "tool") return [message];
    const content = images;
    images = [];
    return [message, { role: "user", content }];
  });
}

/** For chat templates that insist on the user and the assistant taking turns. */
function alternate(messages: Message[]): (Message | { role: "filler" })[] {
  const turns: (Message | { role: "filler" })[] = [];
  for (const message of messages) {
    const last = turns.at(-1);
    if (message.role === "user" && last?.role === "user") {
      turns[turns.length - 1] = { role: "user", content: [...last.content, ...message.content] };
    } else if (message.role === "assistant" && last?.role === "assistant") {
      turns[turns.length - 1] = { ...message, blocks: [...last.blocks, ...message.blocks] };
    } else {
      if (message.role === "user" && last?.role === "tool") turns.push({ role: "filler" });
      turns.push(message);
    }
  }
  return turns;
}

/** Marks the system prompt, and where this request and the one before it end. */
function markCachePoints(messages: ChatCompletionMessageParam[]): void {
  const ends = messages.filter(
    ({ role }, index) => role !== "assistant" && (messages[index + 1]?.role ?? "assistant") === "assistant",
  );
  for (const { content } of [...messages.filter(({ role }) => role === "system"), ...ends.slice(-2)]) {
    if (Array.isArray(content)) Object.assign(content.at(-1) ?? {}, { cache_control: { type: "ephemeral" } });
  }
}

export function encode(request: Prepared): ChatCompletionCreateParamsStreaming {
  const { quirks, promptCaching } = request;
  // Every server takes a string, but only a list can carry a cache point.
  const plain = (value: string): string | ChatCompletionContentPartText[] => (promptCaching ? [text(value)] : value);
  const history = moveImagesOutOfResults(request.messages);

  const messages = (quirks.alternating ? alternate(history) : history).map((message): ChatCompletionMessageParam => {
    if (message.role === "filler") return assistant([{ type: "text", text: "Noted." }], quirks);
    if (message.role === "assistant") return assistant(message.blocks, quirks);
    const words = plain(joinText(message.content) || "The image follows.");
    if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content: words };
    const hasImage = message.content.some((part) => part.type === "image");
    return { role: "user", content: hasImage ? message.content.map(contentPart) : words };
  });
  if (request.system) messages.unshift({ role: "system", content: plain(request.system) });
  if (promptCaching) markCachePoints(messages);

  return {
    model: request.model,
    stream: true,
    stream_options: { include_usage: true },
    ...(quirks.completionTokens ? { max_completion_tokens: request.outputCap } : { max_tokens: request.outputCap }),
    ...(request.tools.length > 0 && { tools: request.tools.map((tool) => ({ type: "function", function: tool })) }),
    messages,
  };
}
