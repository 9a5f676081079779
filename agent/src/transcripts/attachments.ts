import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { type Attachment, imageTypes, limits, ProblemError } from "@wavedeck/protocol";
import { storageError, writePrivate } from "../system/files.ts";
import { deckPath } from "../system/paths.ts";

export const attachmentPath = (id: string): string => deckPath("attachments", id);

export const isImage = (mediaType: string): boolean => (imageTypes as readonly string[]).includes(mediaType);

/** Files are kept beside the transcripts, which so stay small enough to page and search. */
export function storeAttachment(name: string, mediaType: string, bytes: Uint8Array): Attachment {
  const limit = isImage(mediaType) ? limits.imageBytes : limits.attachmentBytes;
  if (bytes.length > limit) {
    throw new ProblemError("tooLarge", `${name} has ${bytes.length} bytes; the limit for its kind is ${limit}.`);
  }
  return { id: storeBytes(bytes), name: name.slice(-255), mediaType: mediaType.slice(0, 255), size: bytes.length };
}

export function storeBytes(bytes: Uint8Array): string {
  const id = hash("sha256", bytes);
  if (!existsSync(attachmentPath(id))) writePrivate(attachmentPath(id), bytes);
  return id;
}

export function readAttachment(id: string): Buffer {
  try {
    return readFileSync(attachmentPath(id));
  } catch (error) {
    throw storageError("read", attachmentPath(id), error);
  }
}
