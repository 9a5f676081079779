import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { zstdDecompressSync } from "node:zlib";
import { type Fields, fields } from "../../system/json.ts";
import { branchTo } from "../branch.ts";
import { objects, parseJson, promptOf, string, textOf, time } from "../json.ts";
import { Rows } from "../rows.ts";
import { type Facts, Skip, type Source, type Stored } from "../source.ts";
import { ANY, Finder, folderFrom } from "../storage/finder.ts";
import { type Damage, lastTimestamp, MOST_BYTES, readOptionalObject, records } from "../storage/json-files.ts";
import { hasTable, select } from "../storage/sqlite.ts";

const PROFILE = /^\.openclaw-(.+)$/;
const TRANSCRIPT = /(?<!\.trajectory)\.jsonl(?:\.(?:reset|deleted)\.[\dTZ.:-]+)?$/;
/** What the gateway puts before a prompt: blocks about the sender, then the time. */
const ENVELOPE =
  /^(?:[^\n]*\(untrusted[^\n]*\):\n```json\n[\s\S]*?\n```\s*)*(?:\[\w{3} \d{4}-\d\d-\d\d \d\d:\d\d[^\]]*\] )?/;

const ARCHIVES = "session_transcript_cold_archives";
const ARCHIVE_CHUNKS = "session_transcript_cold_archive_chunks";

/** What OpenClaw knows about a transcript besides its events. */
interface Slot {
  key: string;
  /** A key moves on to a new transcript when it is reset, and only its current one can be resumed. */
  current: boolean;
  title: string;
  spawned: boolean;
  updatedAt?: number;
}

export const openclaw: Source = {
  roots() {
    const home = folderFrom("OPENCLAW_HOME");
    const main = process.env.OPENCLAW_STATE_DIR ? folderFrom("OPENCLAW_STATE_DIR") : join(home, ".openclaw");
    return [...new Set([main, ...new Finder().paths(home, PROFILE)])];
  },
  find(root, finder) {
    const profile = PROFILE.exec(basename(root))?.[1];
    const program = ["openclaw", ...(profile ? ["--profile", profile] : [])];
    const databases = finder.files(root, "agents", ANY, "agent", "openclaw-agent.sqlite");
    return [
      ...databases.flatMap(({ path }) => finder.attempt(path, () => inDatabase(path, program))),
      ...finder.paths(root, "agents", ANY, "sessions").flatMap((folder) => inFiles(folder, finder, program)),
    ];
  },
};

function inDatabase(path: string, program: string[]): Stored[] {
  const nodes = new Map(select(path, "SELECT * FROM session_nodes").map((node) => [node.session_key, node]));
  const leaves = liveLeaves(path);
  const archives = hasTable(path, ARCHIVES) ? select(path, `SELECT session_id FROM ${ARCHIVES}`) : [];
  const cold = new Set(archives.map((archive) => archive.session_id));
  return select(path, "SELECT * FROM session_windows").map((window): Stored => {
    const id = string(window.session_id);
    const node = nodes.get(window.session_key) ?? {};
    const current = node.current_session_id === id;
    const slot: Slot = {
      key: string(window.session_key),
      current,
      title: current ? string(node.label) || string(node.display_name) : "",
      spawned: Boolean(node.spawned_by ?? window.spawned_by),
      updatedAt: time(window.transcript_updated_at ?? window.updated_at ?? node.updated_at),
    };
    const load = (limit: number): { rows: Fields[]; leaf: unknown } =>
      cold.has(id)
        ? thaw(path, id)
        : {
            rows: select(path, `SELECT * FROM transcript_events WHERE session_id = ? ORDER BY seq LIMIT ${limit}`, id),
            leaf: leaves.get(id),
          };
    return {
      path,
      row: id,
      modified: slot.updatedAt ?? 0,
      stamp: JSON.stringify(slot),
      describe() {
        const [header] = load(1).rows;
        if (!header) throw new Skip("empty");
        return describe({ ...unpack(header, { partial: false }), id }, slot, program);
      },
      read() {
        const { rows, leaf } = load(-1);
        return read((damage) => rows.map((row) => unpack(row, damage)), leaf);
      },
    };
  });
}

/** The last event of each live branch, which after a rewind is not the last one written. An index that lags is ignored. */
function liveLeaves(path: string): Map<unknown, unknown> {
  const table = "session_transcript_index_state";
  if (!hasTable(path, table)) return new Map();
  const last = `SELECT max(seq) FROM transcript_events WHERE session_id = ${table}.session_id`;
  const states = select(path, `SELECT * FROM ${table} WHERE NOT needs_rebuild AND indexed_seq >= (${last})`);
  return new Map(states.map((state) => [state.session_id, state.leaf_event_id]));
}

/** The rows of an idle transcript move to zstd archives of JSON lines, each in the database or in a file beside it. */
function thaw(path: string, id: string): { rows: Fields[]; leaf: unknown } {
  const partsIn = (table: string, order: string): Fields[] =>
    hasTable(path, table) ? select(path, `SELECT * FROM ${table} WHERE session_id = ? ORDER BY ${order}`, id) : [];
  const chunks = partsIn(ARCHIVE_CHUNKS, "chunk_index");
  let bytesLeft = MOST_BYTES;
  const lines = (chunks.length > 0 ? chunks : partsIn(ARCHIVES, "session_id")).flatMap((part) => {
    const file = join(path, "../../sessions/cold", basename(string(part.archive_name)));
    const packed = (part.archive_blob as Uint8Array | null) ?? readFileSync(file);
    const bytes = zstdDecompressSync(packed, { maxOutputLength: bytesLeft });
    bytesLeft -= bytes.length;
    return bytes.toString().split("\n").map(parseJson).map(fields);
  });
  const rowsOf = (kind: string): Fields[] => lines.filter((line) => line.kind === kind).map(({ row }) => fields(row));
  const [rows, index] = [rowsOf("event"), rowsOf("index").at(-1)];
  const isCurrent = index && !index.needs_rebuild && index.indexed_seq === rows.at(-1)?.seq;
  return { rows, leaf: isCurrent ? index.leaf_event_id : undefined };
}

function unpack({ event_json: json, event_zstd: packed }: Fields, damage: Damage): Fields {
  try {
    return fields(JSON.parse(string(json) || zstdDecompressSync(packed as Uint8Array).toString()));
  } catch {
    damage.partial = true;
    return {};
  }
}

/** The layout before the database: a log for each transcript, and a table from keys to them. */
function inFiles(folder: string, finder: Finder, program: string[]): Stored[] {
  const files = finder.files(folder, TRANSCRIPT);
  const table = Object.entries(readOptionalObject(join(folder, "sessions.json")));
  const entries = new Map(table.map(([key, entry]) => [fields(entry).sessionId, { ...fields(entry), key } as Fields]));
  return files.map((file): Stored => {
    const entry = entries.get(basename(file.name, ".jsonl").replace(/-topic-.*/, "")) ?? {};
    const title = string(entry.label) || string(entry.displayName);
    const slot: Slot = {
      key: string(entry.key),
      current: Boolean(entry.key),
      title,
      spawned: Boolean(entry.spawnedBy),
    };
    return {
      files: () => [file.path],
      describe() {
        const [header] = records(file.path, { partial: false });
        if (header?.type !== "session" || !header.id) throw new Skip("unknownFormat");
        return describe(header, { ...slot, updatedAt: lastTimestamp(file.path, file.size) }, program);
      },
      read: () => read((damage) => [...records(file.path, damage)]),
      ...file,
      stamp: `${file.stamp}:${JSON.stringify(slot)}`,
    };
  });
}

function describe(header: Fields, slot: Slot, program: string[]): Facts | "subagent" {
  if (slot.spawned || slot.key.includes(":subagent:")) return "subagent";
  return {
    id: string(header.id),
    title: slot.title,
    cwd: string(header.cwd),
    createdAt: time(header.timestamp),
    updatedAt: slot.updatedAt,
    resume: slot.current ? [...program, "tui", "--session", slot.key] : undefined,
  };
}

function read(events: (damage: Damage) => Fields[], leafId?: unknown): Rows {
  const rows = new Rows();
  const links = events(rows)
    .filter(({ type }) => type && type !== "session")
    .map((event) => ({ id: event.id, parent: event.parentId, event }));
  const leaf = leafId ? links.findIndex(({ id }) => id === leafId) : -1;
  for (const { event } of branchTo(links, leaf < 0 ? links.length - 1 : leaf)) {
    if (event.type === "compaction") rows.compaction(string(event.summary));
    if (event.type === "message") add(rows, fields(event.message), time(event.timestamp));
  }
  return rows;
}

function add(rows: Rows, message: Fields, at: number | undefined): void {
  const { role, content } = message;
  const fromUser = (fields(message.provenance).kind ?? "external_user") === "external_user";
  if (role === "user" && fromUser) rows.user(promptOf(content).replace(ENVELOPE, ""), at);
  if (role === "toolResult") rows.result(message.toolCallId, textOf(content), message.isError === true);
  if (role === "bashExecution") rows.shell(string(message.command), string(message.output), message.exitCode);
  if (role !== "assistant") return;
  rows.assistant(string(content));
  for (const part of objects(content)) {
    if (part.type === "text") rows.assistant(string(part.text));
    if (part.type === "thinking") rows.reasoning(string(part.thinking));
    if (part.type === "toolCall") rows.call(part.id, part.name, part.arguments);
  }
}
