import { basename, join } from "node:path";
import stripAnsi from "strip-ansi";
import { type Fields, fields } from "../../system/json.ts";
import { branchTo, type Link } from "../branch.ts";
import { objects, promptOf, string, textOf, textParts, time } from "../json.ts";
import { Rows } from "../rows.ts";
import { type Facts, Skip, type Source } from "../source.ts";
import { ANY, type FoundFile, folderFrom } from "../storage/finder.ts";
import { lastTimestamp, MOST_BYTES, readOptionalObject, records } from "../storage/json-files.ts";

/** Most of a file: copies of every request, and other records that are no link in the conversation. */
const BOOKKEEPING = /^\{"type":"(?:api-request|file-history|queue-operation|last-prompt|cost-state)/;
const ATTACHMENT = /"attachment":\{"type":"(?!queued_command)/;
const NAMING = /"type":\s*"(?:custom-title|ai-title|relocated)"/;
const INJECTED =
  /^\s*(?:<(?:local-command-\w+|bash-\w+|task-notification|system-reminder|ide_\w+)>|\[Request interrupted)/;

/** Titles are written again as a session goes on, so the end of a long one has them. */
const LISTED_BYTES = 8 * 1024 * 1024;

export const claudeCode: Source = {
  roots: () => [join(folderFrom("CLAUDE_CONFIG_DIR", ".claude"), "projects")],
  noise: new RegExp(`${BOOKKEEPING.source}|${ATTACHMENT.source}|"content":\\[\\{"(?:tool_use_id|type":"tool_)`),
  find: (root, finder) =>
    finder.files(root, ANY, /\.jsonl$/).map((file) => ({
      files: () => [file.path],
      describe: () => (file.name.startsWith("agent-") ? "subagent" : describe(file)),
      read: () => read(file.path),
      ...file,
    })),
};

const tagged = (text: string, tag: string): string | undefined =>
  new RegExp(`<${tag}>([^]*?)</${tag}>`).exec(text)?.[1]?.trim();

/** What the user typed, if the record is that. A slash command and a `!` command are given as typed. */
function typed(record: Fields): { kind: "prompt" | "command" | "shell"; text: string } | undefined {
  const queued = fields(record.attachment);
  const isQueued = queued.type === "queued_command" && (queued.commandMode ?? "prompt") === "prompt";
  const { isMeta, isCompactSummary, origin } = isQueued ? queued : record;
  if ((record.type !== "user" && !isQueued) || isMeta || isCompactSummary) return undefined;
  const content = isQueued ? queued.prompt : fields(record.message).content;
  if ((fields(origin).kind ?? "human") !== "human") return undefined;
  if (objects(content).some(({ type }) => type === "tool_result")) return undefined;
  const whole = promptOf(content);
  if (whole.startsWith("<bash-input>")) return { kind: "shell", text: tagged(whole, "bash-input") ?? "" };
  if (/^<command-(?:name|message)>/.test(whole)) {
    return { kind: "command", text: `${tagged(whole, "command-name") ?? ""} ${tagged(whole, "command-args") ?? ""}` };
  }
  const parts = textParts(content);
  const text = parts.length > 0 ? parts.filter((part) => !INJECTED.test(part)).join("\n") : whole;
  return text.trim() ? { kind: "prompt", text } : undefined;
}

function describe({ path, name, size }: FoundFile): Facts | "subagent" {
  const id = basename(name, ".jsonl");
  const damage = { partial: false };
  const firstTyped: Record<string, string> = {};
  const names: Fields = {};
  let opening: Fields | undefined;
  let known = false;
  const skip = (head: string): boolean => (firstTyped.prompt ? !NAMING.test(head) : BOOKKEEPING.test(head));
  for (const record of records(path, damage, { skip, mostBytes: LISTED_BYTES })) {
    known ||= "sessionId" in record || "leafUuid" in record;
    if (record.uuid && record.cwd) opening ??= record;
    if (opening?.isSidechain) return "subagent";
    if (!record.uuid) Object.assign(names, record);
    const input = typed(record);
    if (input) firstTyped[input.kind] ??= input.kind === "shell" ? `!${input.text}` : input.text;
  }
  const fallback = firstTyped.prompt ?? firstTyped.command ?? firstTyped.shell;
  if (!fallback && size <= LISTED_BYTES) throw new Skip(known ? "empty" : "unknownFormat");
  if (size > LISTED_BYTES && !names.customTitle) {
    Object.assign(names, readOptionalObject(join(path.slice(0, -".jsonl".length), "custom-title.json")));
  }
  return {
    id,
    title: string(names.customTitle) || string(names.aiTitle) || fallback,
    cwd: string(names.relocatedCwd) || string(opening?.cwd),
    // Outside a repository, it records this.
    branch: opening?.gitBranch === "HEAD" ? undefined : string(opening?.gitBranch),
    createdAt: time(opening?.timestamp),
    updatedAt: lastTimestamp(path, size),
    resume: ["claude", "--resume", id],
    partial: size > LISTED_BYTES ? size > MOST_BYTES : damage.partial,
  };
}

interface Node extends Link {
  record: Fields;
  message: Fields;
}

function read(path: string): Rows {
  const rows = new Rows();
  const byId = new Map<unknown, Node>();
  const summaries: Fields[] = [];
  for (const { toolUseResult: _, ...record } of records(path, rows, { skip: (head) => BOOKKEEPING.test(head) })) {
    if (record.type === "summary") summaries.push(record);
    if (!record.uuid || record.isSidechain || byId.has(record.uuid)) continue;
    const afterCompaction = record.subtype === "compact_boundary";
    const parent = afterCompaction ? (record.logicalParentUuid ?? undefined) : record.parentUuid;
    byId.set(record.uuid, { id: record.uuid, parent, record, message: fields(record.message) });
    if (record.subtype === "away_summary") rows.summary = string(record.content);
  }
  // Older versions also put the summaries of other conversations here.
  rows.summary ||= string(summaries.findLast(({ leafUuid }) => byId.has(leafUuid))?.summary) || undefined;
  const nodes = [...byId.values()];
  const leaf = nodes.findLastIndex(({ record }) => record.type === "assistant" || record.type === "user");
  const branch = new Set(branchTo(nodes, leaf < 0 ? leaf : lastOnBranch(nodes, leaf)));
  const replies = new Set([...branch].map(({ message }) => message.id).filter(Boolean));
  for (const node of nodes) {
    // Parallel calls and their results hang beside the branch.
    if (branch.has(node) || replies.has(node.message.id)) add(rows, node);
    for (const block of objects(node.message.content)) {
      if (block.type === "tool_result") rows.result(block.tool_use_id, textOf(block.content), block.is_error === true);
    }
  }
  return rows;
}

/** A prompt typed during the last turn follows the last message as an attachment. */
function lastOnBranch(nodes: Node[], leaf: number): number {
  let last = leaf;
  for (let place = leaf + 1; place < nodes.length; place++) if (nodes[place]?.parent === nodes[last]?.id) last = place;
  return last;
}

function add(rows: Rows, { record, message }: Node): void {
  const input = typed(record);
  const text = textOf(message.content);
  const previous = rows.items.at(-1);
  if (input?.kind === "shell") rows.shell(input.text, "");
  else if (input) rows.user(input.text, time(record.timestamp));
  else if (record.isCompactSummary) rows.compaction(text);
  else if (previous?.type === "shell" && text.startsWith("<bash-std")) {
    const output = ["bash-stdout", "bash-stderr"].map((tag) => tagged(text, tag) ?? "").join("\n");
    rows.rewind(-1);
    rows.shell(previous.command, stripAnsi(output).trim());
  } else if (record.type === "assistant") {
    rows.assistant(string(message.content));
    for (const block of objects(message.content)) {
      if (block.type === "text") rows.assistant(string(block.text));
      if (block.type === "thinking") rows.reasoning(string(block.thinking));
      if (block.type === "tool_use") rows.call(block.id, block.name, block.input);
    }
  }
}
