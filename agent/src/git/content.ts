import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { isMissing } from "../system/files.ts";

export const LARGEST_RECORDED = 10 * 1024 * 1024;

/** A file as git sees it. A link's bytes are its target. Null, where this type allows it, means no file. */
export interface Content {
  bytes: Buffer;
  kind: "file" | "executable" | "link";
  /** Where it is known, for bringing a deleted file back no more open than it was. */
  mode?: number;
}

/** Undefined for what cannot be recorded: a huge or unreadable file, a folder, a device. */
export function readContent(path: string): Content | null | undefined {
  try {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return { bytes: readlinkSync(path, "buffer"), kind: "link" };
    if (!stats.isFile() || stats.size > LARGEST_RECORDED) return undefined;
    return { bytes: readFileSync(path), kind: stats.mode & 0o100 ? "executable" : "file", mode: stats.mode & 0o777 };
  } catch (error) {
    return isMissing(error) ? null : undefined;
  }
}

export const sameContent = (a: Content | null | undefined, b: Content | null | undefined): boolean =>
  a && b ? a.kind === b.kind && a.bytes.equals(b.bytes) : a === b;

/** A file that stays a file is written in place, which keeps its owner, its mode and its hard links. */
export function writeContent(path: string, now: Content | null, wanted: Content | null): void {
  if (now && (!wanted || now.kind === "link" || wanted.kind === "link")) rmSync(path);
  if (!wanted) return;
  mkdirSync(dirname(path), { recursive: true });
  if (wanted.kind === "link") {
    symlinkSync(wanted.bytes, path);
    return;
  }
  writeFileSync(path, wanted.bytes, { mode: wanted.mode });
  const { mode } = statSync(path);
  if (wanted.kind !== (now?.kind ?? "file"))
    chmodSync(path, wanted.kind === "executable" ? mode | ((mode & 0o444) >> 2) : mode & ~0o111);
}
