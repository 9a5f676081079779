import { type Attachment, imageTypes, limits, ProblemError } from "@wavedeck/protocol";
import { formatBytes } from "../i18n/format.ts";
import type { Host } from "../rpc/host.ts";

/** Providers scale anything larger down themselves. */
const LONGEST_SIDE = 2560;

export function isImage(mediaType: string): boolean {
  return imageTypes.some((type) => type === mediaType);
}

export async function upload(host: Host, file: File): Promise<Attachment> {
  const content = isImage(file.type) && file.size > limits.imageBytes ? await downscale(file) : file;
  if (content.size > limits.attachmentBytes) {
    const message = `${file.name} has ${formatBytes(file.size)}; the limit is ${formatBytes(limits.attachmentBytes)}.`;
    throw new ProblemError("tooLarge", message);
  }
  const mediaType = content.type || "application/octet-stream";
  return host.request("attachment/put", { name: file.name, mediaType, base64: await toBase64(content, file.name) });
}

async function downscale(file: File): Promise<Blob> {
  const image = await createImageBitmap(file).catch(() => {
    throw new ProblemError("invalid", `${file.name} is not an image that can be read.`);
  });
  for (let scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height)); ; scale *= 0.75) {
    const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
    const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
    // JPEG has no transparency, and would turn it black.
    context.fillStyle = "white";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.imageSmoothingQuality = "high";
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    const smaller = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.88 });
    if (smaller.size <= limits.imageBytes) return smaller;
  }
}

function toBase64(content: Blob, name: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new ProblemError("invalid", `${name} cannot be read. Folders cannot be attached.`));
    reader.readAsDataURL(content);
  });
}
