import type { Item, SessionEvent } from "@wavedeck/protocol";
import { describeHook } from "../extensions/hooks/fire.ts";
import { isWarning } from "../sessions/headless.ts";

/** Models and servers must not be able to drive the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "");

/** Tells of a turn as it runs. Refusals and retries always go to stderr; a terminal also sees the words and the calls. */
export class Reporter {
  private readonly printed = new Map<string, number>();
  private midLine = false;

  constructor(readonly live: boolean) {}

  show(event: SessionEvent): void {
    if (event.type === "item") this.showItem(event.item);
    if (event.type === "append" && this.printed.has(event.id)) this.print(event.id, event.text);
    if (event.type === "state" && event.patch.retry) {
      const { attempt, of, at, problem } = event.patch.retry;
      this.warn(`${problem.message} Retry ${attempt} of ${of} in ${Math.ceil((at - Date.now()) / 1000)} s.`);
    }
  }

  warn(message: string): void {
    this.line(`wavedeck: ${message}`);
  }

  /** Prints the answer, unless it has been streamed. */
  finish(text: string): void {
    this.endLine();
    if (text && this.printed.size === 0) console.log(this.live ? printable(text) : text);
  }

  private endLine(): void {
    if (this.midLine) process.stdout.write("\n");
    this.midLine = false;
  }

  private showItem(item: Item): void {
    if (item.type === "text" && this.live && !item.parent)
      this.print(item.id, item.text.slice(this.printed.get(item.id)));
    if (item.type === "compaction" && this.live) this.line("· Compacted the conversation");
    if (item.type === "hook" && item.outcome !== "running") this.warn(describeHook(item));
    if (item.type === "notice" && isWarning(item.problem)) this.warn(item.problem.message);
    if (item.type !== "tool") return;
    const { command, file_path, pattern, url, skill, description } = item.input;
    const call = `${item.name} ${String(command ?? file_path ?? pattern ?? url ?? skill ?? description ?? "")
      .split("\n", 1)[0]
      ?.slice(0, 200)}`.trim();
    if (item.status === "refused") this.warn(`Refused: ${call}`);
    if (item.status === "running" && this.live) this.line(`${item.parent ? "  " : ""}· ${call}`);
  }

  private print(id: string, text: string): void {
    this.printed.set(id, (this.printed.get(id) ?? 0) + text.length);
    process.stdout.write(printable(text));
    if (text) this.midLine = !text.endsWith("\n");
  }

  private line(text: string): void {
    this.endLine();
    process.stderr.write(`${printable(text)}\n`);
  }
}
