import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { limits } from "@wavedeck/protocol";
import { imageDimensionsFromData } from "image-dimensions";
import { isImage, storeAttachment } from "../../transcripts/attachments.ts";
import type { ToolContext, ToolResult } from "../tool.ts";
import { readStart, realTarget, WHOLE_FILE } from "./disk.ts";
import { decode, encodingOf, requireText, withoutBom } from "./encoding.ts";
import { type LineRange, Page } from "./page.ts";

type ViewContext = Pick<ToolContext, "secrets" | "workbench"> & { signal?: AbortSignal };

/** A provider that rejects an image rejects every later request of the conversation too. */
const LONGEST_SIDE = 8000;

/** Goes by the contents, since names lie and attachments have none. */
export function viewImage(path: string, bytes: Buffer): ToolResult | undefined {
  const image = imageDimensionsFromData(bytes);
  if (!image || !isImage(`image/${image.type}`)) return undefined;
  const { type, width, height } = image;
  if (bytes.length > limits.imageBytes || Math.max(width, height) > LONGEST_SIDE) {
    const most = `${limits.imageBytes} bytes and ${LONGEST_SIDE} pixels a side`;
    throw new Error(`${path} is too large an image: the limits are ${most}. Read a scaled-down copy.`);
  }
  const attachment = storeAttachment(basename(path), `image/${type}`, bytes);
  return { text: `[An image of ${width} × ${height} pixels.]`, images: [attachment] };
}

async function fillFromWhole(page: Page, path: string, bytes: Buffer, context: ViewContext): Promise<void> {
  const text = withoutBom(decode(bytes, await encodingOf(bytes)));
  requireText(path, text);
  page.push(context.secrets.mask(text));
  context.workbench.markSeen(realTarget(path), bytes);
}

async function fillFromStream(page: Page, path: string, start: Buffer, context: ViewContext): Promise<void> {
  // A sample that ended inside a character would not be UTF-8.
  const sample = start.subarray(0, start.findLastIndex((byte) => byte < 0x80) + 1);
  const decoder = (await encodingOf(sample)).decoder();
  const masker = context.secrets.stream();
  let atStart = true;
  for await (const chunk of createReadStream(path, { signal: context.signal })) {
    const text = decoder.write(chunk);
    if (atStart) requireText(path, text);
    page.push(masker.push(atStart ? withoutBom(text) : text));
    atStart = false;
    if (page.full) return;
  }
  page.push(masker.push(decoder.end() ?? "") + masker.flush());
}

async function viewText(path: string, start: Buffer, range: LineRange, context: ViewContext): Promise<ToolResult> {
  const page = new Page(range);
  await (start.length > WHOLE_FILE ? fillFromStream : fillFromWhole)(page, path, start, context);
  return { text: page.finish(), detail: { count: page.lines.length } };
}

export async function viewFile(
  path: string,
  range: LineRange,
  context: ViewContext,
  unsaved?: string,
): Promise<ToolResult> {
  try {
    const start = unsaved === undefined ? readStart(path) : Buffer.from(unsaved);
    if (!start) throw new Error(`${path} does not exist.`);
    return viewImage(path, start) ?? (await viewText(path, start, range, context));
  } catch (error) {
    if (context.signal?.aborted) return { text: "Reading was stopped.", outcome: "interrupted" };
    return { text: (error as Error).message, outcome: "failed" };
  }
}
