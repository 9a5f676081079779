import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { Part } from "../../models/types.ts";
import { attachmentPath } from "../../transcripts/attachments.ts";
import type { Context, ContextEntry } from "../../transcripts/context.ts";
import type { EntryOf } from "../../transcripts/entries.ts";
import { clip } from "../clip.ts";
import { toMessages } from "../messages.ts";

/** Half of a common context window, which leaves the agent room to work. */
const HISTORY_TOKENS = 100_000;
const CALL_TOKENS = 500;
const INTRODUCTION =
  "You have not seen this part of the conversation. Another assistant may have given the replies, with its own tools, and the files may have changed since. The user's new message follows it.";

const text = (value: string): ContentBlock => ({ type: "text", text: value });
const words = (parts: Part[]): string => parts.map((part) => (part.type === "text" ? part.text : "[image]")).join("\n");

/** What the agent has missed: all of the context, or what others added after the last message that it took. */
export function missed({ compaction, entries }: Context, provider: string, upTo?: string): Context {
  const known = entries.findLastIndex(({ id }) => id === upTo);
  if (known < 0) return { compaction, entries };
  const isOwn = (entry: ContextEntry): boolean => entry.type === "assistant" && entry.origin.provider === provider;
  return { entries: entries.slice(known + 1).filter((entry) => !isOwn(entry)) };
}

/** The protocol has no way to hand over a history, so it goes as text. */
export function historyBlocks(context: Context): ContentBlock[] {
  const turns = toMessages(context).flatMap((message) => {
    if (message.role === "user") return `<user>\n${words(message.content)}\n</user>`;
    if (message.role === "tool") return `<result>\n${clip(words(message.content), CALL_TOKENS)}\n</result>`;
    return message.blocks.flatMap((block) => {
      if (block.type === "toolCall") return `<call>${block.name} ${clip(block.arguments, CALL_TOKENS)}</call>`;
      return block.type === "text" ? `<assistant>\n${block.text}\n</assistant>` : [];
    });
  });
  if (turns.length === 0) return [];
  const history = clip(turns.join("\n"), HISTORY_TOKENS, "[The middle of the conversation is left out.]");
  return [text(`<note>${INTRODUCTION}</note>\n<conversation>\n${history}\n</conversation>\n`)];
}

export function messageBlocks(message: EntryOf<"user">, takesImages: boolean): ContentBlock[] {
  const images = message.included?.flatMap((included) => included.images ?? []) ?? [];
  const stored = takesImages
    ? []
    : images.map(({ id, name }) => `<note>${name} is stored as ${attachmentPath(id)}.</note>`);
  const parts = toMessages({ entries: [message] }).flatMap((each) => (each.role === "user" ? each.content : []));
  return [
    ...stored.map(text),
    ...parts.flatMap((part): ContentBlock[] => {
      if (part.type === "text") return [text(part.text)];
      return takesImages ? [{ type: "image", mimeType: part.mediaType, data: part.base64 }] : [];
    }),
  ];
}
