import { join } from "node:path";
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { type Attachment, toProblem } from "@wavedeck/protocol";
import { viewImage } from "../../tools/files/view.ts";
import { Output } from "../../tools/shell/output.ts";
import type { ToolContext, ToolResult } from "../../tools/tool.ts";

const MOST_IMAGES = 8;

/** A server's answer as the model may see it. Long text is cut like a command's, and kept whole in a file. */
export function resultOf(answer: CallToolResult, mask: (text: string) => string, context: ToolContext): ToolResult {
  const images: Attachment[] = [];

  function binary(base64: string, type = "an unknown type"): string {
    if (images.length >= MOST_IMAGES) return `[Left out: a result shows at most ${MOST_IMAGES} images.]`;
    try {
      const viewed = viewImage("image", Buffer.from(base64, "base64"));
      images.push(...(viewed?.images ?? []));
      return viewed?.text ?? `[Left out: data of ${type}, which cannot be shown.]`;
    } catch (error) {
      return `[Left out: ${toProblem(error).message}]`;
    }
  }

  function words(block: ContentBlock): string {
    if (block.type === "text") return block.text;
    if (block.type === "resource_link") return `[${block.name}](${block.uri}) ${block.description ?? ""}`.trim();
    if (block.type !== "resource") return binary(block.data, block.mimeType);
    const { resource } = block;
    return `${resource.uri}\n${"text" in resource ? resource.text : binary(resource.blob, resource.mimeType)}`;
  }

  const { content = [], structuredContent, isError } = answer;
  const parts = content.map(words);
  if (structuredContent !== undefined && !content.some(({ type }) => type === "text"))
    parts.push(JSON.stringify(structuredContent));
  const output = new Output(join(context.workbench.outputFolder, `${crypto.randomUUID()}.txt`), context.secrets);
  output.push(mask(parts.join("\n")));
  output.end();
  return {
    text: output.take() || "(no output)",
    outcome: isError ? "failed" : "done",
    ...(images.length > 0 && { images }),
  };
}
