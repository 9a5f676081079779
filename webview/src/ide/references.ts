import type { Payload } from "@wavedeck/protocol";

export interface FileReference {
  path: string;
  line?: number;
}

const REFERENCE = /^((?:[a-z]:[\\/])?[\p{L}\p{N}_.@+$()[\]\\/-]+)(?:(?::|#L)([1-9]\d{0,6})(?:[:–-]L?\d+)?)?$/iu;
const EXTENSION = /\.[a-z]\w*$/i;
const HOST_NAME = /^[^\\/]*\.(com|org|net|io|dev|cn|local|internal)(\/|$)/i;

/** Any two of a folder, an extension and a line make a file; one alone is as often a property or a port. */
export function parseReference(text: string): FileReference | undefined {
  const [, path, line] = REFERENCE.exec(text) ?? [];
  if (!path || HOST_NAME.test(path)) return undefined;
  const signs = [/[\\/]/.test(path), EXTENSION.test(path), line].filter(Boolean);
  return signs.length < 2 ? undefined : { path, line: line ? Number(line) : undefined };
}

/** Undefined for a relative path whose folder is not known. */
export function absolutePath(path: string, cwd?: string): string | undefined {
  if (/^([a-z]:)?[\\/]/i.test(path)) return path;
  return cwd && `${cwd}/${path.replace(/^\.[\\/]/, "")}`;
}

export function fileChip({ path, lines }: Payload<"ide/addToChat">): string {
  if (!lines) return path;
  return `${path}#L${lines.first}${lines.last > lines.first ? `-${lines.last}` : ""}`;
}
