import type { Attachment } from "@wavedeck/protocol";
import type { Message, Part } from "../models/types.ts";
import { readAttachment } from "../transcripts/attachments.ts";
import { type Context, type ContextEntry, callsOf } from "../transcripts/context.ts";
import { blockId, type EntryOf } from "../transcripts/entries.ts";

type Results = Map<string, EntryOf<"result">>;

const text = (value: string): Part => ({ type: "text", text: value });
const note = (value: string): Message => ({ role: "user", content: [text(`<note>${value}</note>`)] });

/** The same context always gives the same messages, and a longer one only adds to them. */
export function toMessages({ compaction, entries }: Context): Message[] {
  const results: Results = new Map(entries.flatMap((entry) => (entry.type === "result" ? [[entry.id, entry]] : [])));
  return [
    ...(compaction ? [summaryMessage(compaction)] : []),
    ...entries.flatMap((entry) => messagesOf(entry, results)),
  ];
}

function messagesOf(entry: ContextEntry, results: Results): Message[] {
  switch (entry.type) {
    case "user": {
      const words = entry.prompt.text.trim() ? [text(entry.prompt.text)] : [];
      return [{ role: "user", content: [...(entry.included ?? []).flatMap(partsOf), ...words] }];
    }
    case "assistant":
      return replyMessages(entry, results);
    case "shell": {
      const output = results.get(entry.id)?.text ?? "";
      return [{ role: "user", content: [text(`<note>The user ran a command.</note>\n$ ${entry.command}\n${output}`)] }];
    }
    case "invocation": {
      const result = results.get(blockId(entry.id, 0));
      if (result?.outcome !== "done") return [note(`The user's /${entry.skill} did not run. Do not act on it.`)];
      return [{ role: "user", content: [text(`<note>The user's /${entry.skill} stands for:</note>\n${result.text}`)] }];
    }
    case "note":
      return [note(entry.text)];
    case "result":
      return [];
  }
}

function replyMessages(reply: EntryOf<"assistant">, results: Results): Message[] {
  const { origin, stop } = reply;
  const blocks = stop === "broken" ? reply.blocks.filter((block) => block.type === "text") : reply.blocks;
  // A damaged line can take a result with it, and providers refuse a call that has none.
  const answers = callsOf(reply).map(({ id, block }): Message => {
    const result = results.get(id);
    const content = result ? partsOf(result) : [text("The result of this call was lost.")];
    return { role: "tool", callId: block.id, content, isError: result?.outcome !== "done" };
  });
  return [
    ...(blocks.length > 0 ? [{ role: "assistant", origin, blocks } as const] : []),
    ...answers,
    ...(stop === "broken" || stop === "length" ? [note("Your reply was cut off before it ended.")] : []),
  ];
}

function partsOf(output: { text: string; images?: Attachment[] }): Part[] {
  return [text(output.text || "(no output)"), ...(output.images ?? []).map(imagePart)];
}

/** A turn converts its context once per step, and should not read every image again each time. */
const loadedImages = new WeakMap<Attachment, Part>();

function imagePart(image: Attachment): Part {
  try {
    const part: Part = loadedImages.get(image) ?? {
      type: "image",
      mediaType: image.mediaType,
      base64: readAttachment(image.id).toString("base64"),
    };
    loadedImages.set(image, part);
    return part;
  } catch {
    return text(`(The image ${image.name} is no longer on disk.)`);
  }
}

function summaryMessage({ summary, requests }: EntryOf<"compaction">): Message {
  const lines = [
    "<note>The earlier conversation was condensed. These are the user's requests in their own words, oldest first, and then your summary. Carry on from there, and read a file again before you change it.</note>",
    ...requests.map((request) => `<request>\n${request}\n</request>`),
    `<summary>\n${summary}\n</summary>`,
  ];
  return { role: "user", content: [text(lines.join("\n"))] };
}
