import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { INDEX } from "../extensions/memory/folder.ts";
import { judge } from "../permissions/judge.ts";
import type { Policy } from "../permissions/types.ts";
import { stampNow } from "../transcripts/entries.ts";
import { noUsage } from "../transcripts/state.ts";
import type { Turn } from "./engine.ts";

const HEADING = "From your memory's index. A note may be out of date; Read it when it matters.";

export function memoryPrompt({ memory }: Policy): string {
  return memory ? `\n\n# Memory\nAfter your turn, what is worth keeping is saved in ${memory.folder}.` : "";
}

/** The index changes as notes are made. So it is no part of the system prompt: its new lines join the conversation. */
export async function recall(turn: Turn, policy: Policy): Promise<void> {
  const text = await untoldIndex(turn, policy);
  if (text) await turn.record({ type: "note", ...stampNow(), text });
}

export async function untoldIndex(turn: Turn, policy: Policy): Promise<string | undefined> {
  if (!policy.memory) return undefined;
  const path = join(policy.memory.folder, INDEX);
  if (!existsSync(path) || (await judge("Read", { kind: "read", path }, policy)).decision !== "allow") return undefined;
  const { indexLines } = await import("../extensions/memory/notes.ts");
  const told = turn.context.entries.flatMap((entry) =>
    entry.type === "note" && entry.text.startsWith(HEADING) ? entry.text.split("\n") : [],
  );
  const { secrets } = turn.settings;
  const news = indexLines(policy.memory.folder)
    .map((line) => secrets.mask(line))
    .filter((line) => !told.includes(line));
  return news.length > 0 ? [HEADING, ...news].join("\n") : undefined;
}

/** A note that the model writes in the turn itself is indexed and announced too, or no later session would find it. */
export async function announceNote(turn: Turn, path: string, created: boolean): Promise<void> {
  const [folder, file] = [dirname(path), basename(path)];
  if (folder !== turn.policy().memory?.folder) return;
  const { indexNote, isIndex, isNoteName, readNote } = await import("../extensions/memory/notes.ts");
  if (!isNoteName(file) || isIndex(file)) return;
  indexNote(folder, file);
  const title = turn.settings.secrets.mask(readNote(folder, file).title);
  await turn.record({ type: "memory", ...stampNow(), saved: [{ file, title, created }], usage: noUsage });
}
