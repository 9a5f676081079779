import type { Item, ItemOf } from "@wavedeck/protocol";
import { type Fields, isFields } from "../system/json.ts";
import { parseJson, string } from "./json.ts";
import type { Conversation } from "./source.ts";

const LONGEST_OUTPUT = 30_000;

const shortened = (output: string): string =>
  output.length > LONGEST_OUTPUT
    ? `${output.slice(0, LONGEST_OUTPUT / 2)}\n[…]\n${output.slice(-LONGEST_OUTPUT / 2)}`
    : output;

/** Collects a conversation as the rows of our own chat. A row's id is its place. */
export class Rows implements Conversation {
  readonly items: Item[] = [];
  summary?: string;
  partial = false;
  private readonly calls = new Map<unknown, ItemOf<"tool">>();

  private get id(): string {
    return String(this.items.length);
  }

  user(text: string, at = 0): void {
    if (text.trim()) this.items.push({ type: "user", id: this.id, at, prompt: { text: text.trim() } });
  }

  assistant(text: string): void {
    if (text.trim()) this.items.push({ type: "text", id: this.id, text });
  }

  reasoning(text: string): void {
    if (text.trim()) this.items.push({ type: "reasoning", id: this.id, text });
  }

  /** `input` is an object, its JSON, or free text. */
  call(callId: unknown, name: unknown, input: unknown): void {
    const parsed = parseJson(input) ?? input;
    const shown: Fields = isFields(parsed) ? parsed : input ? { input } : {};
    const item: Item = { type: "tool", id: this.id, name: string(name), input: shown, status: "interrupted", text: "" };
    this.calls.set(callId, item);
    this.items.push(item);
  }

  result(callId: unknown, output: string, failed = false): void {
    const call = this.calls.get(callId);
    if (call) Object.assign(call, { status: failed ? "failed" : "done", text: shortened(output) });
  }

  /** A command that the user ran. */
  shell(command: string, output: string, exitCode?: unknown): void {
    const exit = typeof exitCode === "number" ? { exitCode } : {};
    const status = exit.exitCode ? "failed" : "done";
    this.items.push({ type: "shell", id: this.id, command, status, text: shortened(output), ...exit });
  }

  compaction(summary: string): void {
    this.items.push({ type: "compaction", id: this.id, text: summary, tokensBefore: 0, tokensAfter: 0 });
  }

  /** Takes back the rows from this place on. */
  rewind(place: number | undefined): void {
    if (place !== undefined) this.items.splice(place);
  }
}

/** What the user or the assistant said in a row, if anything. */
export function spoken(item: Item): string | undefined {
  return item.type === "user" ? item.prompt.text : item.type === "text" ? item.text : undefined;
}

export function firstPrompt(items: Item[]): string | undefined {
  const shell = items.find((item) => item.type === "shell");
  return items.find((item) => item.type === "user")?.prompt.text ?? (shell && `!${shell.command}`);
}
