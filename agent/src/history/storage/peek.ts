import { closeSync, openSync, readSync } from "node:fs";

let buffer = Buffer.alloc(0);

/** Some bytes of a file. They are valid until the next call. */
export function peek(path: string, position: number, length: number): Buffer {
  if (buffer.length < length) buffer = Buffer.allocUnsafe(length);
  const fd = openSync(path, "r");
  try {
    return buffer.subarray(0, readSync(fd, buffer, 0, length, position));
  } finally {
    closeSync(fd);
  }
}
