import { readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { isMissing } from "../../system/files.ts";
import { type Fields, fields } from "../../system/json.ts";
import { parseJson, string, time } from "../json.ts";
import { Rows } from "../rows.ts";
import { type Facts, Skip, type Source, type Stored } from "../source.ts";
import { ANY, type Finder, folderFrom, groupBy } from "../storage/finder.ts";
import { readObject, readOptionalObject } from "../storage/json-files.ts";
import { select } from "../storage/sqlite.ts";

const PLACEHOLDER = /^(?:New|Child) session - \d{4}-/;

interface Message {
  id: string;
  info: Fields;
  parts: Fields[];
}

export const opencode: Source = {
  roots: () => [join(folderFrom("XDG_DATA_HOME", ".local", "share"), "opencode")],
  find(root, finder) {
    const chosen = process.env.OPENCODE_DB;
    const paths = [...finder.paths(root, /^opencode(?:-.+)?\.db$/), ...(chosen ? [resolve(root, chosen)] : [])];
    const stored = [...new Set(paths)]
      .flatMap((path) => finder.file(path))
      .flatMap(({ path }) => finder.attempt(path, () => inDatabase(path)));
    const imported = new Set(stored.map(({ row }) => row));
    const old = inFiles(join(root, "storage"), finder);
    const left = old.filter(({ path }) => !imported.has(basename(path, ".json")));
    finder.hidden += old.length - left.length;
    return [...stored, ...left];
  },
};

function inDatabase(path: string): Stored[] {
  return select(path, "SELECT * FROM session").map((session): Stored => {
    const id = string(session.id);
    const times = { created: session.time_created, updated: session.time_updated };
    const all = (table: string, order: string): Fields[] =>
      select(path, `SELECT * FROM ${table} WHERE session_id = ? ORDER BY ${order}`, id);
    const texts = 'SELECT data FROM part WHERE session_id = ? AND instr(substr(data, 1, 200), \'"type":"tool"\') = 0';
    return {
      path,
      row: id,
      modified: time(times.updated) ?? 0,
      stamp: `${times.updated}:${session.title}:${session.directory}`,
      words: () => select(path, texts, id).map(({ data }) => string(fields(parseJson(data)).text)),
      describe: () => describe({ ...session, parentID: session.parent_id, time: times }),
      read() {
        const parts = groupBy(all("part", "id"), (part) => string(part.message_id));
        const data = (row: Fields): Fields => fields(parseJson(row.data));
        const messages = all("message", "time_created, id").map((row) => ({
          id: string(row.id),
          info: data(row),
          parts: parts.get(string(row.id))?.map(data) ?? [],
        }));
        return read(messages, parseJson(session.revert));
      },
    };
  });
}

/** The layout before the database: a file for each session, message and part. */
function inFiles(storage: string, finder: Finder): Stored[] {
  const within = (kind: string, id: string): [string, Fields][] =>
    namesIn(join(storage, kind, id)).map((name) => [
      basename(name, ".json"),
      readOptionalObject(join(storage, kind, id, name)),
    ]);
  return finder.files(storage, "session", ANY, /\.json$/).map((file) => ({
    describe: () => describe(readObject(file.path)),
    read() {
      const messages = within("message", basename(file.name, ".json"))
        .map(([id, info]) => ({ id, info, parts: within("part", id).map(([, part]) => part) }))
        .sort((a, b) => Number(fields(a.info.time).created) - Number(fields(b.info.time).created));
      return read(messages, readObject(file.path).revert);
    },
    ...file,
  }));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

function describe(session: Fields): Facts | "subagent" {
  const id = string(session.id);
  if (!id) throw new Skip("unknownFormat");
  if (session.parentID) return "subagent";
  return {
    id,
    title: PLACEHOLDER.test(string(session.title)) ? undefined : string(session.title),
    cwd: string(session.directory),
    createdAt: time(fields(session.time).created),
    updatedAt: time(fields(session.time).updated),
    resume: ["opencode", "--session", id],
  };
}

/** Undone messages stay in the store until the next prompt. `revert` names the first of them. */
function read(messages: Message[], revert: unknown): Rows {
  const rows = new Rows();
  for (const { id, info, parts } of messages) {
    if (id === fields(revert).messageID) break;
    rows.partial ||= !info.role || parts.some(({ type }) => !type);
    const own = parts.filter(({ synthetic, ignored }) => !synthetic && !ignored);
    const text = own.flatMap((part) => (part.type === "text" ? [string(part.text)] : [])).join("\n");
    if (info.role === "user") rows.user(text, time(fields(info.time).created));
    else if (info.summary === true) rows.compaction(text);
    else if (info.role === "assistant") for (const part of own) addPart(rows, part);
  }
  return rows;
}

function addPart(rows: Rows, part: Fields): void {
  if (part.type === "text") rows.assistant(string(part.text));
  if (part.type === "reasoning") rows.reasoning(string(part.text));
  if (part.type !== "tool") return;
  const { status, input, output, error } = fields(part.state);
  rows.call(part.callID, part.tool, input);
  if (status === "completed" || status === "error")
    rows.result(part.callID, string(output ?? error), status === "error");
}
