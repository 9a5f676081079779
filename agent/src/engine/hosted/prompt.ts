import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { AgentOffers } from "@wavedeck/protocol";
import type { Part } from "../../models/types.ts";
import { attachmentPath } from "../../transcripts/attachments.ts";
import type { Context, ContextEntry } from "../../transcripts/context.ts";
import type { AgentLink, EntryOf } from "../../transcripts/entries.ts";
import { clip } from "../clip.ts";
import { toMessages } from "../messages.ts";

/** Half of a common context window, which leaves the agent room to work. */
const HISTORY_TOKENS = 100_000;
const CALL_TOKENS = 500;
const INTRODUCTION =
  "You may not have seen this part of the conversation. Another assistant may have given the replies, with its own tools, and the files may have changed since. The user's new message follows it.";

const text = (value: string): ContentBlock => ({ type: "text", text: value });
const words = (parts: Part[]): string => parts.map((part) => (part.type === "text" ? part.text : "[image]")).join("\n");

export interface AgentPrompt {
  blocks: ContentBlock[];
  /** The id of the last entry that it stands for. */
  last: string;
  /** What became of the part of the conversation that the agent has missed, if there is one. */
  history?: "included" | "postponed";
}

export interface Addressee {
  provider: string;
  /** Absent if its session is new. */
  link?: AgentLink;
  commands: AgentOffers["commands"];
  takesImages: boolean;
}

/** The newest message, with all before it that the agent may lack. */
export function promptFor(context: Context, { provider, link, commands, takesImages }: Addressee): AgentPrompt {
  const news = missed(context, provider, link);
  const message = news.entries.findLast((entry) => entry.type === "user") as EntryOf<"user">;
  const history = historyBlocks({ ...news, entries: news.entries.filter((entry) => entry !== message) });
  const blocks = messageBlocks(message, takesImages);
  const last = (news.entries.at(-1) ?? message).id;
  const [, name] = /^\/(\S+)/.exec(message.prompt.text) ?? [];
  if (!commands.some((command) => command.name === name)) {
    return { blocks: [...history, ...blocks], last, history: history.length > 0 ? "included" : undefined };
  }
  // An agent sees a command only at the very start, so the history waits for the next message.
  const commandFirst = [...blocks.slice(-1), ...blocks.slice(0, -1)];
  return { blocks: commandFirst, last, history: history.length > 0 ? "postponed" : undefined };
}

/** What follows the last entry that the agent holds, but for the replies that it gave in this session of its own. */
function missed({ compaction, entries }: Context, provider: string, link?: AgentLink): Context {
  if (!link) return { compaction, entries };
  const indexOf = (wanted?: string): number => entries.findLastIndex(({ id }) => id === wanted);
  const held = indexOf(link.holds);
  const joined = held < 0 ? indexOf(link.sent) : held;
  const isOwn = (entry: ContextEntry): boolean => entry.type === "assistant" && entry.origin.provider === provider;
  return {
    compaction: held < 0 ? compaction : undefined,
    entries: entries.filter((entry, index) => index > held && !(index > joined && isOwn(entry))),
  };
}

/** The protocol has no way to hand over a history, so it goes as text. */
function historyBlocks(context: Context): ContentBlock[] {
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

function messageBlocks(message: EntryOf<"user">, takesImages: boolean): ContentBlock[] {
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
