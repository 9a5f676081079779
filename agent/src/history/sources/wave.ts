import { basename, dirname, join } from "node:path";
import type { Fields } from "../../system/json.ts";
import { waveHome } from "../../system/paths.ts";
import { objects, string, time } from "../json.ts";
import { firstPrompt, Rows } from "../rows.ts";
import { type Facts, Skip, type Source } from "../source.ts";
import { ANY, type FoundFile } from "../storage/finder.ts";
import { lastTimestamp, MOST_BYTES, records } from "../storage/json-files.ts";

const RENAME = /"type":\s*"custom-title"/;

export const wave: Source = {
  roots: () => [join(waveHome(), "projects")],
  folderKey: (cwd) =>
    cwd
      .replace(/^(?:[a-z]:)?[/\\]/i, "")
      .replace(/[/\\]/g, "-")
      .replace(/\s+/g, "_"),
  find: (root, finder) =>
    finder.files(root, ANY, /\.jsonl$/).map((file) => ({
      files: () => [file.path],
      describe: () => (file.name.startsWith("subagent-") ? "subagent" : describe(file)),
      read: () => read(file.path),
      ...file,
    })),
};

function describe({ path, name, size }: FoundFile): Facts {
  const id = basename(name, ".jsonl");
  const rows = new Rows();
  let header: Fields | undefined;
  let first: Fields | undefined;
  let renamed = "";
  const skip = (head: string): boolean => rows.items.some(({ type }) => type === "user") && !RENAME.test(head);
  for (const record of records(path, rows, { skip })) {
    if (record.type === "metadata") header ??= record;
    if (record.type === "custom-title") renamed = string(record.customTitle ?? record.title);
    if (record.blocks) first ??= record;
    add(rows, record);
  }
  if (!first) throw new Skip(header ? "empty" : "unknownFormat");
  return {
    id,
    title: renamed || firstPrompt(rows.items),
    cwd: string(header?.workdir),
    // A rewind drops the header.
    folderKey: basename(dirname(path)),
    branch: string(header?.gitBranch),
    createdAt: time(header?.createdAt ?? first.timestamp),
    updatedAt: lastTimestamp(path, size),
    resume: ["wave", "--restore", id],
    partial: rows.partial || size > MOST_BYTES,
  };
}

function read(path: string): Rows {
  const rows = new Rows();
  const seen = new Set<unknown>();
  for (const record of records(path, rows)) {
    // After a compaction, the last rounds are written again.
    if (!record.id || !seen.has(record.id)) add(rows, record);
    seen.add(record.id);
  }
  return rows;
}

function add(rows: Rows, message: Fields): void {
  if (message.isMeta) return;
  for (const block of objects(message.blocks)) {
    const content = string(block.content);
    if (block.type === "text" && block.source !== "hook") {
      if (message.role === "user") rows.user(content, time(message.timestamp));
      else rows.assistant(content);
    }
    if (block.type === "reasoning") rows.reasoning(content);
    if (block.type === "compact") rows.compaction(content);
    if (block.type === "bang") rows.shell(string(block.command), string(block.output), block.exitCode);
    if (block.type === "tool") {
      rows.call(block.id, block.name, block.parameters);
      const ended = (block.stage ?? "end") === "end";
      if (ended) rows.result(block.id, string(block.result) || string(block.error), block.success === false);
    }
  }
}
