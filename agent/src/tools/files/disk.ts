import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { errorCode, isMissing, PRIVATE_FILE, PRIVATE_FOLDER, storageError } from "../../system/files.ts";

/** Larger files are read as a stream and cannot be changed. */
export const WHOLE_FILE_MIB = 10;
export const WHOLE_FILE = WHOLE_FILE_MIB * 1024 * 1024;

/** Some files of the kernel look regular and would wait for data. */
const NEVER_WAIT = fs.constants.O_RDONLY | fs.constants.O_NONBLOCK;

function ifPresent<T>(path: string, look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw storageError("read", path, error);
  }
}

/** Where a path leads, also when its end, or that of a link in it, does not exist yet. */
export function realTarget(path: string): string {
  const real = ifPresent(path, () => fs.realpathSync.native(path));
  if (real || dirname(path) === path) return real ?? path;
  const folder = realTarget(dirname(path));
  const entry = join(folder, basename(path));
  if (!ifPresent(path, () => fs.lstatSync(entry))?.isSymbolicLink()) return entry;
  const link = fs.readlinkSync(entry);
  // `join` would drop a `..` together with the link before it.
  return realTarget(isAbsolute(link) ? link : folder + sep + link);
}

export function requireSameTarget(path: string, target: string): void {
  if (realTarget(path) !== target) throw new Error(`A link in ${path} now leads elsewhere, so nothing was done.`);
}

/** A regular file's bytes, or undefined if there is none. More than `WHOLE_FILE` of them are only its start. */
export function readStart(path: string): Buffer | undefined {
  const stats = ifPresent(path, () => fs.statSync(path));
  if (!stats) return undefined;
  if (stats.isDirectory()) throw new Error(`${path} is a folder. Glob lists its files.`);
  if (!stats.isFile()) throw new Error(`${path} is a pipe, a socket or a device, not a regular file.`);
  return ifPresent(path, () => {
    const descriptor = fs.openSync(path, NEVER_WAIT);
    try {
      const chunks: Buffer[] = [];
      // The stated size cannot be trusted: logs grow, and files of the kernel state none.
      for (let size = 0, length = 1; length > 0 && size <= WHOLE_FILE; size += length) {
        const chunk = Buffer.allocUnsafe(64 * 1024);
        length = fs.readSync(descriptor, chunk);
        chunks.push(chunk.subarray(0, length));
      }
      return Buffer.concat(chunks);
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/** The mode counts too, because root may write anything. */
export function requireWritable(path: string): void {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    if (fs.statSync(path).mode & 0o222) return;
  } catch (error) {
    if (isMissing(error)) return;
  }
  throw new Error(`${path} is read-only.`);
}

export function createFile(path: string, bytes: Buffer, modes: { file?: number; folder?: number } = {}): void {
  try {
    fs.mkdirSync(dirname(path), { recursive: true, mode: modes.folder });
    fs.writeFileSync(path, bytes, { flag: "wx", mode: modes.file });
  } catch (error) {
    if (errorCode(error) !== "EEXIST" && fs.existsSync(path)) fs.rmSync(path);
    throw storageError("write", path, error);
  }
}

/** Shortening comes last, so the old blocks stay with the file until the new contents are in place. */
function overwrite(descriptor: number, bytes: Buffer): void {
  for (let done = 0; done < bytes.length;) done += fs.writeSync(descriptor, bytes, done, bytes.length - done, done);
  fs.ftruncateSync(descriptor, bytes.length);
}

function overwriteOrRestore(path: string, before: Buffer, after: Buffer): void {
  const descriptor = fs.openSync(path, "r+");
  try {
    overwrite(descriptor, after);
  } catch (error) {
    overwrite(descriptor, before);
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}

/**
 * Writes in place, since a rename would lose hard links, the owner and extended attributes.
 * A copy in `backupFolder` covers the moment in which the file is neither old nor new.
 */
export function replaceFile(path: string, before: Buffer, after: Buffer, backupFolder: string): void {
  const backup = join(backupFolder, `${randomBytes(4).toString("hex")}.backup`);
  createFile(backup, before, { file: PRIVATE_FILE, folder: PRIVATE_FOLDER });
  try {
    overwriteOrRestore(path, before, after);
  } catch (error) {
    const { message } = storageError("write", path, error);
    if (!readStart(path)?.equals(before)) throw new Error(`${message} Its earlier contents are in ${backup}`);
    fs.rmSync(backup);
    throw new Error(`${message} It is unchanged.`);
  }
  fs.rmSync(backup);
}
