import type { Block } from "../transcripts/reply.ts";
import type { Message, ModelRequest, Part } from "./types.ts";

/** Providers scale a large image down to about this, whatever the size of its file. */
const IMAGE_TOKENS = 1600;
/** The markers around a message or a call. */
const FRAME_TOKENS = 4;

const sum = <T>(items: readonly T[], count: (item: T) => number): number =>
  items.reduce((total, item) => total + count(item), 0);

/** Four ASCII characters make a token, and so does one CJK character, which has two more bytes in UTF-8. */
function textTokens(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return Math.ceil(text.length / 4 + (extraBytes * 3) / 8);
}

function pieceTokens(piece: Part | Block): number {
  if (piece.type === "image") return IMAGE_TOKENS;
  if (piece.type === "toolCall") return FRAME_TOKENS + textTokens(piece.name) + textTokens(piece.arguments);
  return textTokens(piece.text);
}

const messageTokens = (message: Message): number =>
  FRAME_TOKENS + sum<Part | Block>(message.role === "assistant" ? message.blocks : message.content, pieceTokens);

/** A guess that needs no tokenizer. */
export function estimateTokens(value: Message[] | ModelRequest | string): number {
  if (typeof value === "string") return textTokens(value);
  if (Array.isArray(value)) return sum(value, messageTokens);
  const tools = sum(value.tools, (tool) => textTokens(JSON.stringify(tool)));
  return textTokens(value.system) + tools + estimateTokens(value.messages);
}
