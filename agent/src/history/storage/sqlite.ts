import { createRequire } from "node:module";
import type * as Sqlite from "@photostructure/sqlite";
import type { Fields } from "../json.ts";

const BUSY_MS = 500;

/** Open for the rest of the tick only, so that we never keep a program from moving or deleting its database. */
const opened = new Map<string, Sqlite.DatabaseSyncInstance>();

function open(path: string): Sqlite.DatabaseSyncInstance {
  const { DatabaseSync }: typeof Sqlite = createRequire(import.meta.url)("@photostructure/sqlite");
  // Not `immutable`, which would miss the rows that a running program still has in its write-ahead log.
  const database = new DatabaseSync(path, { readOnly: true, timeout: BUSY_MS });
  opened.set(path, database);
  setImmediate(() => {
    opened.delete(path);
    database.close();
  });
  return database;
}

/** Schemas drift, so callers select `*` where they can and take the columns that are there. */
export function select(path: string, sql: string, ...values: string[]): Fields[] {
  return (opened.get(path) ?? open(path)).prepare(sql).all(...values);
}
