import { dirname, join } from "node:path";
import { type Fields, fields } from "../../system/json.ts";
import { objects, string, textOf, time } from "../json.ts";
import { Rows } from "../rows.ts";
import { type Facts, Skip, type Source } from "../source.ts";
import { ANY, folderFrom } from "../storage/finder.ts";
import { readObject, records } from "../storage/json-files.ts";

const TOOL_UPDATE = /"sessionUpdate":"tool_call/;

export const grok: Source = {
  roots: () => [join(folderFrom("GROK_HOME", ".grok"), "sessions")],
  find: (root, finder) =>
    finder.files(root, ANY, ANY, "updates.jsonl").flatMap((log) =>
      finder.file(join(dirname(log.path), "summary.json")).map((summary) => ({
        // A message may be split over lines, where ripgrep would miss a phrase.
        words: () => [spokenChunks(log.path)],
        describe: () => describe(readObject(summary.path)),
        read: () => read(log.path),
        ...log,
        stamp: `${log.stamp}:${summary.stamp}`,
      })),
    ),
};

function describe(summary: Fields): Facts | "subagent" {
  const { id, cwd } = fields(summary.info);
  if (!string(id)) throw new Skip("unknownFormat");
  if (summary.hidden ?? string(summary.session_kind).startsWith("subagent")) return "subagent";
  return {
    id: string(id),
    title: string(summary.generated_title) || string(summary.session_summary),
    cwd: string(cwd),
    branch: string(summary.head_branch),
    createdAt: time(summary.created_at),
    updatedAt: time(summary.last_active_at ?? summary.updated_at),
    resume: ["grok", "--resume", string(id)],
  };
}

const updateOf = (record: Fields): Fields => fields(fields(record.params).update);
const metaOf = (update: Fields): Fields => ({ ...fields(fields(update.content)._meta), ...fields(update._meta) });
const chunkText = (update: Fields): string => string(metaOf(update).displayText) || textOf(update.content);

function spokenChunks(path: string): string {
  const lines = records(path, { partial: false }, { skip: (head) => TOOL_UPDATE.test(head) });
  return Array.from(lines, (record) => chunkText(updateOf(record))).join("");
}

function read(path: string): Rows {
  const rows = new Rows();
  const promptPlaces = new Map<unknown, number>();
  let open: { kind: string; prompt: unknown; text: string; at?: number } | undefined;
  const close = (): void => {
    if (open?.kind === "user_message_chunk") rows.user(open.text, open.at);
    if (open?.kind === "agent_message_chunk") rows.assistant(open.text);
    if (open?.kind === "agent_thought_chunk") rows.reasoning(open.text);
    open = undefined;
  };
  for (const record of records(path, rows)) {
    const update = updateOf(record);
    const kind = string(update.sessionUpdate);
    const { promptIndex: prompt, hideFromScrollback } = metaOf(update);
    if (kind.endsWith("_chunk")) {
      if (open?.kind !== kind || open.prompt !== prompt) close();
      if (kind === "user_message_chunk" && !open) promptPlaces.set(prompt, rows.items.length);
      open ??= { kind, prompt, text: "", at: time(record.timestamp) };
      if (!hideFromScrollback) open.text += chunkText(update);
    } else if (["tool_call", "turn_completed", "rewind_marker"].includes(kind)) close();
    if (kind === "rewind_marker") rows.rewind(promptPlaces.get(update.target_prompt_index));
    if (kind.startsWith("tool_call")) addTool(rows, update);
  }
  close();
  return rows;
}

function addTool(rows: Rows, update: Fields): void {
  const { toolCallId, status } = update;
  const name = fields(metaOf(update)["x.ai/tool"]).name ?? update.title;
  if (update.sessionUpdate === "tool_call") rows.call(toolCallId, name, update.rawInput);
  if (status !== "completed" && status !== "failed") return;
  rows.result(toolCallId, textOf(objects(update.content).map(({ content }) => content)), status === "failed");
}
