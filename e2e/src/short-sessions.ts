import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Entry, FORMAT_VERSION, type Header, stampNow } from "../../agent/src/transcripts/entries.ts";
import { initialState, noUsage } from "../../agent/src/transcripts/state.ts";
import type { Sandbox } from "./harness.ts";

const origin = { provider: "wave", api: "openai-chat", model: "scripted-1" } as const;

interface ShortSession {
  /** The name of a folder beside the project, which is made if need be. */
  folder?: string;
  createdAt?: number;
  /** One turn each. */
  answers?: string[];
}

/** Stores a session of a few turns, and returns its id. */
export function storeShortSession(box: Sandbox, title: string, options: ShortSession = {}): string {
  const { folder = "project", createdAt = Date.now(), answers = [`About ${title}.`] } = options;
  const [id, cwd] = [randomUUID(), join(box.root, folder)];
  mkdirSync(cwd, { recursive: true });
  const turns = answers.flatMap((text): Entry[] => [
    { type: "user", ...stampNow(), prompt: { text: "Go on" } },
    { type: "assistant", ...stampNow(), origin, usage: noUsage, stop: "end", blocks: [{ type: "text", text }] },
  ]);
  const lines: (Header | Entry)[] = [
    { type: "session", version: FORMAT_VERSION, cwd, at: createdAt },
    ...turns,
    { type: "state", at: createdAt, state: { ...initialState, title } },
  ];
  const content = lines.map((line) => `${JSON.stringify(line)}\n`).join("");
  box.write({ [`.wave/deck/sessions/${id}.jsonl`]: content }, box.home);
  return id;
}
