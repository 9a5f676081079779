import { randomUUID } from "node:crypto";
import { type Entry, FORMAT_VERSION, type Header, stampNow } from "../../../agent/src/transcripts/entries.ts";
import { initialState, noUsage } from "../../../agent/src/transcripts/state.ts";
import type { Sandbox } from "../harness.ts";
import { markdown } from "./stream.ts";

const reply = {
  type: "assistant",
  origin: { provider: "wave", api: "openai-chat", model: "scripted-1" },
  usage: noUsage,
  stop: "end",
} as const;

/** Stores a session of this many messages: turns of a prompt, a call, its result and an answer that ends in `<title> ends`. */
export function storeSession(box: Sandbox, title: string, messages: number): string {
  const id = randomUUID();
  const header: Header = { type: "session", version: FORMAT_VERSION, cwd: box.project, at: Date.now() };
  const lines: (Header | Entry)[] = [header];
  for (let turn = 0; turn < messages / 4; turn++) {
    const step = stampNow();
    const read = {
      type: "toolCall",
      id: `call_${turn}`,
      name: "Read",
      arguments: '{"file_path":"src/retry.ts"}',
    } as const;
    lines.push(
      { type: "user", ...stampNow(), prompt: { text: `How does retry ${turn} work?` } },
      { ...reply, ...step, blocks: [read] },
      { type: "result", ...stampNow(`${step.id}:0`), outcome: "done", text: markdown(3000), detail: { count: 120 } },
      { ...reply, ...stampNow(), blocks: [{ type: "text", text: `${markdown(400)}${title} ends` }] },
      { type: "state", at: Date.now(), state: { ...initialState, title } },
    );
  }
  box.write(
    { [`.wave/deck/sessions/${id}.jsonl`]: lines.map((line) => `${JSON.stringify(line)}\n`).join("") },
    box.home,
  );
  return id;
}
