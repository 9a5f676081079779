import type { Target } from "../settings/types.ts";
import type { Block, Origin, ToolCall } from "../transcripts/reply.ts";
import { isJsonObject } from "./json.ts";
import type { Quirks } from "./quirks.ts";
import type { Message, Part } from "./types.ts";

const PORTABLE_ID = /^[\w-]{1,40}$/;
const SHORT_ID = /^[a-z0-9]{9}$/i;
const NO_IMAGE: Part = { type: "text", text: "[An image is left out here, because the model could not take it.]" };

export const originOf = ({ provider, endpoint, model }: Target): Origin => ({ provider, api: endpoint.api, model });

const sameOrigin = (a: Origin, b: Origin): boolean =>
  a.provider === b.provider && a.api === b.api && a.model === b.model;

/** Gives each call an id that no earlier one has. Its choice never depends on what comes later. */
function idIssuer(quirks: Quirks): (id: string, isOwn: boolean) => string {
  const used = new Set<string>();
  return (wanted, isOwn) => {
    // Some models read meaning into the ids that they made.
    const isValid = quirks.shortIds ? SHORT_ID.test(wanted) : isOwn ? wanted !== "" : PORTABLE_ID.test(wanted);
    let id = isValid ? wanted : undefined;
    for (let serial = used.size; id === undefined || used.has(id); serial++) {
      id = `call${serial.toString(36).padStart(5, "0")}`;
    }
    used.add(id);
    return id;
  };
}

/** Servers check past calls too, so one slip of the model would otherwise end the conversation. */
const acceptableCall = (call: ToolCall, id: string): ToolCall => ({
  ...call,
  id,
  name: call.name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed",
  arguments: isJsonObject(call.arguments) ? call.arguments : "{}",
});

function acceptableParts(parts: Part[], vision: boolean, whenEmpty: string): Part[] {
  const kept = parts.filter((part) => part.type === "image" || /\S/.test(part.text));
  if (kept.length === 0) return [{ type: "text", text: whenEmpty }];
  return vision ? kept : kept.map((part) => (part.type === "image" ? NO_IMAGE : part));
}

/**
 * Makes a history fit for a target, whoever wrote it. Each message is converted in the light of the earlier ones
 * only, so a longer history begins with the shorter one and prompt caches hit.
 */
export function portableHistory(messages: Message[], target: Target, quirks: Quirks): Message[] {
  const origin = originOf(target);
  const vision = target.vision && !quirks.noImages;
  const issueId = idIssuer(quirks);
  let unanswered: string[] = [];

  return messages.flatMap((message): Message[] => {
    if (message.role === "user") return [{ ...message, content: acceptableParts(message.content, vision, "(empty)") }];
    if (message.role === "tool") {
      const content = acceptableParts(message.content, vision, "(no output)");
      return [{ ...message, content, callId: unanswered.shift() ?? message.callId }];
    }
    const isOwn = sameOrigin(message.origin, origin);
    const keepsOpaque = isOwn && !quirks.plainHistory;
    const blocks = message.blocks
      .filter((block) =>
        block.type === "reasoning" ? keepsOpaque : block.type === "toolCall" || /\S/.test(block.text),
      )
      .map((block): Block => (block.type === "toolCall" ? acceptableCall(block, issueId(block.id, isOwn)) : block))
      .map((block): Block => (keepsOpaque ? block : { ...block, opaque: undefined }));
    // Other formats allow text after a call, where this one may expect its result.
    if (!isOwn) blocks.sort((a, b) => Number(a.type === "toolCall") - Number(b.type === "toolCall"));
    unanswered = blocks.flatMap((block) => (block.type === "toolCall" ? block.id : []));
    return blocks.some((block) => block.type !== "reasoning") ? [{ ...message, blocks }] : [];
  });
}

/** For the formats in which reasoning must lead to something. */
export const withoutTrailingReasoning = (blocks: Block[]): Block[] =>
  blocks.slice(0, blocks.findLastIndex((block) => block.type !== "reasoning") + 1);

export const joinText = (parts: Part[]): string =>
  parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");

export const dataURL = (image: Extract<Part, { type: "image" }>): string =>
  `data:${image.mediaType};base64,${image.base64}`;
