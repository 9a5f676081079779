import { clipLine, numbered } from "../clip.ts";

export const PAGE_LINES = 2000;
export const LINE_LENGTH = 2000;
const PAGE_LENGTH = 60_000;

export const LINE_BREAK = /\r\n|\n|\r/;

export interface LineRange {
  offset?: number;
  limit?: number;
}

/** Collects a range of numbered lines from text that arrives in pieces, and keeps nothing else. */
export class Page {
  readonly lines: string[] = [];
  /** Text follows that does not fit. */
  full = false;
  private readonly first: number;
  private readonly limit: number;
  private passed = 0;
  private length = 0;
  private current = "";
  private afterReturn = false;

  constructor({ offset, limit }: LineRange) {
    this.first = offset || 1;
    this.limit = Math.min(limit || PAGE_LINES, PAGE_LINES);
  }

  push(piece: string): void {
    if (!piece) return;
    const text = this.afterReturn && piece.startsWith("\n") ? piece.slice(1) : piece;
    this.afterReturn = piece.endsWith("\r");
    for (const [index, part] of text.split(LINE_BREAK).entries()) {
      if (index > 0) this.endLine();
      if (this.full) return;
      this.current += part.slice(0, LINE_LENGTH + 1 - this.current.length);
    }
  }

  finish(): string {
    if (this.current) this.endLine();
    if (this.full) return `${this.lines.join("\n")}\n[The file goes on: continue with offset ${this.passed + 1}.]`;
    if (this.passed === 0) return "[The file is empty.]";
    return this.lines.join("\n") || `[The file ends at line ${this.passed}, before offset ${this.first}.]`;
  }

  private endLine(): void {
    this.full = this.lines.length >= this.limit || this.length >= PAGE_LENGTH;
    if (this.full) return;
    if (++this.passed >= this.first) {
      const line = numbered(this.passed, clipLine(this.current, LINE_LENGTH));
      this.lines.push(line);
      this.length += line.length + 1;
    }
    this.current = "";
  }
}
