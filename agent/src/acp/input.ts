import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import type * as acp from "@agentclientprotocol/sdk";
import { type Attachment, ProblemError, Prompt } from "@wavedeck/protocol";
import type { McpServer } from "../settings/shapes/servers.ts";
import type { Secrets } from "../system/secrets.ts";
import { validate } from "../system/validate.ts";
import { storeAttachment } from "../transcripts/attachments.ts";

export function toPrompt(blocks: acp.ContentBlock[], secrets: Secrets): Prompt {
  const files: string[] = [];
  const attachments: Attachment[] = [];

  function textOf(block: acp.ContentBlock): string {
    switch (block.type) {
      case "text":
        return block.text;
      case "image":
        attachments.push(storeAttachment("image", block.mimeType, Buffer.from(block.data, "base64")));
        return "";
      case "resource_link":
        if (!block.uri.startsWith("file:")) return block.uri;
        files.push(placeOf(block.uri));
        return `@${basename(placeOf(block.uri))}`;
      case "resource": {
        const { resource } = block;
        const name = placeOf(resource.uri);
        attachments.push(
          "text" in resource
            ? storeAttachment(name, "text/plain", Buffer.from(secrets.mask(resource.text)))
            : storeAttachment(name, resource.mimeType ?? "", Buffer.from(resource.blob, "base64")),
        );
        return `@${basename(name)}`;
      }
      default:
        throw new ProblemError("invalid", `A prompt cannot hold ${block.type}.`);
    }
  }

  // Editors cut a sentence at each mention, with or without the spaces around it.
  const text = blocks
    .map(textOf)
    .reduce((all, part) => (/\S\S/.test(`${all.at(-1) ?? ""}${part[0] ?? ""}`) ? `${all} ` : all) + part, "");
  const prompt = { text, ...(files.length > 0 && { files }), ...(attachments.length > 0 && { attachments }) };
  return validate(Prompt, prompt, "Invalid prompt");
}

/** A file's path with its lines, which editors write as `#L3:9` or `#L3-L9`. */
function placeOf(uri: string): string {
  if (!uri.startsWith("file:")) return uri;
  const [, first, last = first] = /#L(\d+)(?:[:-]L?(\d+))?$/.exec(uri) ?? [];
  return fileURLToPath(uri) + (first ? `#L${first}-${last}` : "");
}

export function toMcpServers(servers: acp.McpServer[]): Record<string, McpServer> {
  const record = (pairs: { name: string; value: string }[]): Record<string, string> =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  return Object.fromEntries(
    servers.map((server) => [
      server.name,
      "url" in server
        ? { type: server.type, url: server.url, headers: record(server.headers) }
        : { command: server.command, args: server.args, env: record(server.env) },
    ]),
  );
}
