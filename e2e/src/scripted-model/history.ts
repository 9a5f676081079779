import type { Api } from "@wavedeck/protocol";
import type { SeenMessage } from "./steps.ts";

/** The fields that we read of a message, an item or a content block, in any of the formats. */
interface Entry {
  type?: string;
  role?: string;
  content?: Content;
  output?: Content;
  text?: string;
  id?: string;
  name?: string;
  input?: unknown;
  arguments?: string;
  call_id?: string;
  tool_call_id?: string;
  tool_use_id?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}
type Content = string | Entry[] | null | undefined;

const entries = (content: Content): Entry[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);

const textOf = (content: Content): string =>
  entries(content)
    .flatMap((entry) => entry.text ?? [])
    .join("\n\n");

const system = (content: Content): SeenMessage[] => (content ? [{ role: "system", text: textOf(content) }] : []);

function spoken(entry: Entry, calls: SeenMessage["calls"] = []): SeenMessage {
  const role = entry.role === "user" || entry.role === "assistant" ? entry.role : "system";
  return { role, text: textOf(entry.content), ...(calls.length > 0 && { calls }) };
}

function fromChat(entry: Entry): SeenMessage {
  if (entry.role === "tool") return { role: "tool", text: textOf(entry.content), callId: entry.tool_call_id };
  return spoken(
    entry,
    entry.tool_calls?.map(({ id, function: call }) => ({ id, name: call.name, input: JSON.parse(call.arguments) })),
  );
}

function fromAnthropic(entry: Entry): SeenMessage[] {
  const blocks = entries(entry.content);
  const ofType = (type: string): Entry[] => blocks.filter((block) => block.type === type);
  const results = ofType("tool_result").map(
    (block): SeenMessage => ({ role: "tool", text: textOf(block.content), callId: block.tool_use_id }),
  );
  const calls = ofType("tool_use").map(({ id = "", name = "", input }) => ({ id, name, input }));
  return results.length === blocks.length ? results : [...results, spoken(entry, calls)];
}

function fromResponses(items: Entry[]): SeenMessage[] {
  const messages: SeenMessage[] = [];
  for (const item of items) {
    if (item.type === "function_call") {
      const speaker: SeenMessage =
        (messages.at(-1)?.role === "assistant" && messages.pop()) || spoken({ role: "assistant" });
      const call = { id: item.call_id ?? "", name: item.name ?? "", input: JSON.parse(item.arguments ?? "") };
      messages.push({ ...speaker, calls: [...(speaker.calls ?? []), call] });
    } else if (item.type === "function_call_output") {
      messages.push({ role: "tool", text: textOf(item.output), callId: item.call_id });
    } else if (item.role) {
      messages.push(spoken(item));
    }
  }
  return messages;
}

/** Throws when the body is not of that format, or a call's arguments are not JSON. */
export function readHistory(api: Api, body: Record<string, unknown>): SeenMessage[] {
  switch (api) {
    case "openai-chat":
      return (body.messages as Entry[]).map(fromChat);
    case "anthropic":
      return [...system(body.system as Content), ...(body.messages as Entry[]).flatMap(fromAnthropic)];
    case "openai-responses":
      return [...system(body.instructions as Content), ...fromResponses(body.input as Entry[])];
  }
}

/** Why a real service would refuse these calls and results, if it would. */
export function pairingFault(messages: SeenMessage[]): string | undefined {
  const used = new Set<string>();
  const open = new Set<string>();
  for (const message of messages) {
    if (message.role === "tool") {
      if (!open.delete(message.callId ?? "")) return `The result for ${message.callId} follows no such call.`;
    } else if (open.size > 0) {
      break;
    }
    for (const { id } of message.calls ?? []) {
      if (used.has(id)) return `The call id ${id} is used twice.`;
      used.add(id);
      open.add(id);
    }
  }
  return open.size > 0 ? `No result follows the call ${[...open].join(", ")}.` : undefined;
}
