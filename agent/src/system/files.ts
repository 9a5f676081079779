import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { ProblemError } from "@wavedeck/protocol";
import type * as z from "zod/mini";

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export function isMissing(error: unknown): boolean {
  return errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR";
}

const causes: Record<string, string> = {
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file has reached the size limit",
  EROFS: "the disk is read-only",
  EACCES: "permission was denied",
  EPERM: "permission was denied",
};

export function storageError(verb: "read" | "write", path: string, error: unknown): ProblemError {
  const cause = causes[errorCode(error) ?? ""] ?? (error as Error).message;
  return new ProblemError("storage", `Could not ${verb} ${path}: ${cause}.`);
}

/** A text file without its byte order mark, or undefined if there is no such file. */
export function readText(path: string): string | undefined {
  try {
    // Most settings files are absent, and an exception costs several times as much as a look.
    if (!statSync(path, { throwIfNoEntry: false })) return undefined;
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw storageError("read", path, error);
  }
}

/**
 * Replaces a file all at once, creating its folders. A new file is private; an old one keeps its mode, and a link
 * stays a link. The libraries for this take over the signals of the program that embeds us, or miss a short write.
 */
export function writePrivate(path: string, data: string | Uint8Array): void {
  let draft: string | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
    const old = statSync(path, { throwIfNoEntry: false });
    const target = old ? realpathSync(path) : path;
    draft = `${target}.${process.pid}-${process.hrtime.bigint()}.tmp`;
    writeFileSync(draft, data, { mode: PRIVATE_FILE, flag: "wx", flush: true });
    if (old) chmodSync(draft, old.mode);
    renameSync(draft, target);
  } catch (error) {
    if (draft && existsSync(draft)) rmSync(draft);
    throw storageError("write", path, error);
  }
}

/** For caches and conveniences, where a missing or damaged file simply means starting afresh. */
export function readCache<T>(path: string, schema: z.ZodMiniType<T>): T | undefined {
  try {
    const text = readText(path);
    return text === undefined ? undefined : schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
