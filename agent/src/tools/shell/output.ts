import stripAnsi from "strip-ansi";
import type { Secrets } from "../../system/secrets.ts";
import { endOf, endOfBoth, startOf } from "../clip.ts";
import { OutputFile } from "./output-file.ts";

/** Characters kept from each end. */
export const KEPT = 15_000;

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal codes are made of them
const UNFINISHED_CODE = /\x1b(?:\[[0-?]{0,64}[ -/]?|\][^\x07\x1b\n]{0,2048}\x1b?|[ -/])?$/;
const LONGEST_CODE = 2051;

/** A command's output as the model may see it: without terminal codes or keys, and in bounded memory. */
export class Output {
  private readonly file: OutputFile;
  private readonly masker: ReturnType<Secrets["stream"]>;
  private readonly onText?: (text: string) => void;
  private unfinished = "";
  private head = "";
  private tail = "";
  private unread = 0;

  constructor(path: string, secrets: Secrets, onText?: (text: string) => void) {
    this.file = new OutputFile(path, 2 * KEPT);
    this.masker = secrets.stream();
    this.onText = onText;
  }

  push(piece: string): void {
    const text = this.unfinished + piece;
    this.unfinished = UNFINISHED_CODE.exec(text.slice(-LONGEST_CODE))?.[0] ?? "";
    const finished = text.slice(0, text.length - this.unfinished.length);
    // Codes go first, since one in the middle of a key would hide it from the mask.
    this.add(this.masker.push(stripAnsi(finished)));
  }

  end(): void {
    this.add(this.masker.flush());
  }

  /** What has come since the last call, cut in the middle if it is long. */
  take(): string {
    const { head, tail, unread } = this;
    this.head = "";
    this.tail = "";
    this.unread = 0;
    if (unread <= 2 * KEPT) return (head + tail).trimEnd();
    const [first, last] = [startOf(head, KEPT), endOf(tail, KEPT)];
    const note = `[${unread - first.length - last.length} characters left out. ${this.file.describe()}]`;
    return `${first}\n${note}\n${last.trimEnd()}`;
  }

  private add(text: string): void {
    if (!text) return;
    const room = KEPT - this.head.length;
    this.head += text.slice(0, room);
    this.tail = endOfBoth(this.tail, text.slice(room), KEPT);
    this.unread += text.length;
    this.file.append(text);
    this.onText?.(text);
  }
}
