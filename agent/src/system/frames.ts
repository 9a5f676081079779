import { limits } from "@wavedeck/protocol";

export interface FrameSink {
  message(text: string): void;
  oversized(bytes: number): void;
  malformed(cause: string): void;
}

const LONGEST_HEADER_LINE = 4096;

export const frame = (text: string): string => `Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`;

/**
 * Splits a byte stream into `Content-Length` frames. Unlike vscode-jsonrpc's reader, it passes over an oversized
 * frame without holding it, and finds the next header after junk.
 */
export class FrameReader {
  private line = "";
  private length?: number;
  private complained = false;
  private body?: { left: number; chunks?: Buffer[] };

  constructor(
    private readonly sink: FrameSink,
    private readonly largest: number = limits.frame,
  ) {}

  push(chunk: Buffer): void {
    let rest = chunk;
    while (rest.length > 0) rest = this.body ? this.readBody(this.body, rest) : this.readHeader(rest);
  }

  private readHeader(bytes: Buffer): Buffer {
    const newline = bytes.indexOf("\n");
    const end = newline < 0 ? bytes.length : newline + 1;
    this.line = (this.line + bytes.toString("latin1", Math.max(0, end - LONGEST_HEADER_LINE), end)).slice(
      -LONGEST_HEADER_LINE,
    );
    if (newline >= 0) {
      this.headerLine(this.line.trim());
      this.line = "";
    }
    return bytes.subarray(end);
  }

  private headerLine(line: string): void {
    const length = /content-length: *(\d{1,15})$/i.exec(line);
    if (length) {
      if (length.index > 0) this.complain();
      this.length = Number(length[1]);
    } else if (line === "" && this.length !== undefined) {
      this.beginBody(this.length);
    } else if (line !== "" && !/^(?!content-length)[\w-]+:/i.test(line)) {
      this.complain();
    }
  }

  private complain(): void {
    if (!this.complained)
      this.sink.malformed("Each message must start with a Content-Length header and an empty line.");
    this.complained = true;
  }

  private beginBody(length: number): void {
    this.length = undefined;
    this.complained = false;
    if (length > this.largest) this.sink.oversized(length);
    if (length === 0) this.sink.message("");
    else this.body = { left: length, chunks: length > this.largest ? undefined : [] };
  }

  private readBody(body: { left: number; chunks?: Buffer[] }, bytes: Buffer): Buffer {
    const taken = bytes.subarray(0, body.left);
    body.chunks?.push(taken);
    body.left -= taken.length;
    if (body.left === 0) {
      this.body = undefined;
      if (body.chunks) this.sink.message(Buffer.concat(body.chunks).toString());
    }
    return bytes.subarray(taken.length);
  }
}
