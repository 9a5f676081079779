import { existsSync, realpathSync } from "node:fs";
import type { DatabaseSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import type { Fields } from "../../system/json.ts";
import { peek } from "./peek.ts";

const BUSY_MS = 500;
/** In the file's header, this byte is 2 for a database that keeps a write-ahead log. */
const JOURNAL_BYTE = 18;

/** Open for the rest of the tick only, so that we never keep a program from moving or deleting its database. */
const opened = new Map<string, DatabaseSync>();

/**
 * Even a read-only connection creates a missing write-ahead log, and leaves it behind. Without a log no program has the
 * database open and every row is in the file, so it is read as `immutable`, which touches nothing.
 */
function locationOf(path: string): string {
  const atRest = !existsSync(`${realpathSync(path)}-wal`) && peek(path, JOURNAL_BYTE, 1)[0] === 2;
  return atRest ? `${pathToFileURL(path)}?immutable=1` : path;
}

function open(path: string): DatabaseSync {
  const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
  const database = new DatabaseSync(locationOf(path), { readOnly: true, timeout: BUSY_MS });
  opened.set(path, database);
  setImmediate(() => {
    opened.delete(path);
    database.close();
  });
  return database;
}

export function hasTable(path: string, table: string): boolean {
  return select(path, "SELECT 1 FROM sqlite_master WHERE name = ?", table).length > 0;
}

/** Schemas drift, so callers select `*` where they can and take the columns that are there. */
export function select(path: string, sql: string, ...values: string[]): Fields[] {
  return (opened.get(path) ?? open(path)).prepare(sql).all(...values);
}
