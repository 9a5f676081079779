import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { AGENTS_OWN_MODEL, agentProvider, type Item, type ItemOf } from "@wavedeck/protocol";
import { toMessages } from "../engine/messages.ts";
import { estimateTokens } from "../models/tokens.ts";
import { mapStrings } from "../system/json.ts";
import type { Secrets } from "../system/secrets.ts";
import type { ContextEntry } from "../transcripts/context.ts";
import { blockId, type Entry, type EntryOf, stampNow } from "../transcripts/entries.ts";
import { noUsage } from "../transcripts/state.ts";
import { Transcript } from "../transcripts/transcript.ts";
import { asOurTool, asShown } from "./tools.ts";

const WRITE_ENTRIES = 10_000;

export interface Handover {
  title: string;
  /** The name of the program that held the conversation. */
  program: string;
  items: Item[];
  /** The program's own session, if it is to go on with the conversation itself. */
  link?: { agent: string; sessionId: string };
}

/** Writes a new session that begins with the conversation. If that is too long, its first turn compacts it. */
export async function continueHere(
  { title, program, items, link }: Handover,
  cwd: string,
  secrets: Secrets,
): Promise<string> {
  const masked = <T>(value: T): T => mapStrings(value, (text) => secrets.mask(text));
  const note = `The conversation so far took place in ${program}, with its tools. Use only the tools that you have now. The files may have changed since, so read one before you edit it.`;
  const stamp = stampNow();
  const entries: ContextEntry[] = [...toEntries(items.map(masked), program), { type: "note", ...stamp, text: note }];

  // The engine measures a conversation by the count of its last reply.
  const last = entries.findLastIndex(({ type }) => type === "assistant");
  const reply = entries[last];
  const tokens = estimateTokens(toMessages({ entries: entries.slice(0, last + 1) }));
  if (reply?.type === "assistant") reply.usage = { ...noUsage, input: tokens, estimated: true };

  const hosted = link && {
    model: { provider: agentProvider(link.agent), model: AGENTS_OWN_MODEL },
    agentLink: { ...link, cwd, sent: stamp.id, holds: stamp.id },
  };
  const transcript = Transcript.create(randomUUID(), cwd, {});
  await transcript.lock();
  try {
    const state = { ...transcript.state, title: masked(title), context: { tokens, estimated: true }, ...hosted };
    const all: Entry[] = [...entries, { type: "state", at: Date.now(), state }];
    for (let start = 0; start < all.length; start += WRITE_ENTRIES) {
      await transcript.append(...all.slice(start, start + WRITE_ENTRIES));
    }
  } catch (error) {
    // Half a conversation would pass for the whole.
    await rm(transcript.path, { force: true });
    throw error;
  } finally {
    await transcript.unlock();
  }
  return transcript.id;
}

/** Leaves out reasoning, which only its own model can take back, and summaries, since all that they stand for is here. */
function toEntries(items: Item[], program: string): ContextEntry[] {
  const entries: ContextEntry[] = [];
  const reply = (): EntryOf<"assistant"> => {
    const last = entries.at(-1);
    if (last?.type === "assistant") return last;
    // Providers refuse a conversation that the assistant opens.
    if (!last) entries.push({ type: "note", ...stampNow(), text: "The conversation begins." });
    const origin = { provider: program, api: "openai-chat", model: "" } as const;
    const opened: EntryOf<"assistant"> = {
      type: "assistant",
      ...stampNow(),
      origin,
      blocks: [],
      usage: noUsage,
      stop: "end",
    };
    entries.push(opened);
    return opened;
  };
  for (const item of items) {
    if (item.type === "user")
      entries.push({ type: "user", id: randomUUID(), at: item.at || Date.now(), prompt: item.prompt });
    if (item.type === "text") reply().blocks.push({ type: "text", text: item.text });
    if (item.type === "shell") {
      const stamp = stampNow();
      entries.push(
        { type: "shell", ...stamp, command: item.command },
        resultOf(stamp.id, item, { exitCode: item.exitCode }),
      );
    }
    if (item.type === "tool") {
      const { name, input } = asOurTool(item);
      const { id, blocks } = reply();
      blocks.push({ type: "toolCall", id: `call_${entries.length}`, name, arguments: JSON.stringify(input) });
      entries.push(resultOf(blockId(id, blocks.length - 1), item, (asShown(item) as ItemOf<"tool">).detail));
    }
  }
  return entries;
}

function resultOf(
  id: string,
  { text, status }: ItemOf<"tool" | "shell">,
  detail: EntryOf<"result">["detail"],
): ContextEntry {
  const outcome = status === "done" || status === "failed" ? status : "interrupted";
  return {
    type: "result",
    ...stampNow(id),
    text: outcome === "interrupted" ? "The call has no result." : text,
    outcome,
    detail,
  };
}
