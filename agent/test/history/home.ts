import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { afterEach, beforeEach, onTestFinished, vi } from "vitest";
import { Catalog } from "../../src/history/catalog.ts";
import { search } from "../../src/history/search/search.ts";
import { asShown } from "../../src/history/tools.ts";

const OVERRIDES = /^(CLAUDE_CONFIG_DIR|XDG_DATA_HOME|LOCALAPPDATA|(CODEX|GEMINI|OPENCODE|OPENCLAW|GROK|HERMES)_.*)$/;
const scratch = homedir();

/** Gives each test an empty home, and hides the variables that would lead to the user's own histories. */
export function emptyHomes() {
  beforeEach(() => {
    const home = mkdtempSync(join(scratch, "home-"));
    for (const name of Object.keys(process.env)) if (OVERRIDES.test(name)) vi.stubEnv(name, undefined);
    vi.stubEnv("HOME", home).stubEnv("USERPROFILE", home);
  });
  afterEach(() => vi.unstubAllEnvs());
}

export function inHome(name) {
  const path = join(homedir(), name);
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

export function write(files) {
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(
      inHome(name),
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  }
}

/** Stays open, as under a running program, so its rows are still in the write-ahead log. */
export function database(name, tables) {
  const db = new DatabaseSync(inHome(name));
  onTestFinished(() => db.close());
  db.exec("PRAGMA journal_mode = WAL");
  for (const [table, rows] of Object.entries<Record<string, unknown>[]>(tables)) {
    const columns = [...new Set(rows.flatMap(Object.keys))];
    db.exec(`CREATE TABLE ${table} (${columns})`);
    const insert = db.prepare(`INSERT INTO ${table} VALUES (${columns.map(() => "?")})`);
    const stored = (value) =>
      value?.constructor === Object || Array.isArray(value) ? JSON.stringify(value) : (value ?? null);
    for (const row of rows) insert.run(...columns.map((column) => stored(row[column])));
  }
  return db;
}

export const listed = async () => (await new Catalog().scan()).entries.map(({ session }) => session);
export const reportOf = async (source) => (await new Catalog().scan({ sources: [source] })).reports[0];
export const rowsOf = async (source, id) => (await new Catalog().find({ source, id })).stored.read().items.map(asShown);

export async function outline(source, id) {
  return (await rowsOf(source, id)).map((item) => {
    if (item.type === "user") return `user: ${item.prompt.text}`;
    if (item.type === "tool")
      return `${item.name} ${Object.values(item.input)[0]} (${item.status}) ${item.text}`.trim();
    return item.type === "shell" ? `$ ${item.command}: ${item.text}` : `${item.type}: ${item.text}`;
  });
}

export async function hits(query, options = {}) {
  const found = [];
  await search({ query, ...options }, (hit) => found.push(hit));
  return found;
}

export const foundIds = async (query, options = {}) => (await hits(query, options)).map(({ id }) => id);
