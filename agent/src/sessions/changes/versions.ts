import { createHash } from "node:crypto";
import type { Content } from "../../git/content.ts";
import { readAttachment, storeBytes } from "../../transcripts/attachments.ts";
import type { Version } from "../../transcripts/changes.ts";

export const store = (content: Content | null): Version =>
  content && { id: storeBytes(content.bytes), kind: content.kind, mode: content.mode };

export const load = (version: Version): Content | null =>
  version && { bytes: readAttachment(version.id), kind: version.kind, mode: version.mode };

export const sameVersion = (a: Version, b: Version): boolean => a?.id === b?.id && a?.kind === b?.kind;

export const fingerprint = (...parts: (Buffer | string | undefined)[]): string =>
  parts.reduce((hash, part) => hash.update(part ?? "-").update("\0"), createHash("sha1")).digest("base64url");
