import { basename, join } from "node:path";
import { type Fields, fields } from "../../system/json.ts";
import { objects, parseJson, promptOf, string, textOf, time } from "../json.ts";
import { firstPrompt, Rows } from "../rows.ts";
import { Skip, type Source, type Stored } from "../source.ts";
import { ANY, type Finder, folderFrom, groupBy } from "../storage/finder.ts";
import { readObject, records } from "../storage/json-files.ts";
import { select } from "../storage/sqlite.ts";

/** Marks content that is a list of parts. */
const PARTS = "\0json:";
const SUMMARY = /^\[CONTEXT (?:COMPACTION|SUMMARY)/;

export const hermes: Source = {
  roots() {
    const inAppData = process.platform === "win32" && !process.env.HERMES_HOME;
    const appData = inAppData ? [join(folderFrom("LOCALAPPDATA", "AppData", "Local"), "hermes")] : [];
    return [...appData, folderFrom("HERMES_HOME", ".hermes")];
  },
  find: (root, finder) => [
    ...inHome(root, finder, ["hermes"]),
    ...finder.paths(root, "profiles", ANY).flatMap((home) => inHome(home, finder, ["hermes", "-p", basename(home)])),
  ],
};

function inHome(home: string, finder: Finder, program: string[]): Stored[] {
  const ids = new Set<unknown>();
  const stored = finder.files(home, "state.db").flatMap(({ path }) =>
    finder.attempt(path, () => {
      const latest = "SELECT max(timestamp) FROM messages WHERE session_id = sessions.id";
      const sessions = select(path, `SELECT *, (${latest}) AS latest FROM sessions`);
      for (const { id } of sessions) ids.add(id);
      const found = chains(sessions);
      finder.hidden += sessions.length - found.length;
      return found.map((chain) => inDatabase(path, chain, program));
    }),
  );
  const files = finder.files(home, "sessions", /\.jsonl$|^session_.*\.json$/);
  const old = [...groupBy(files, ({ name }) => name.replace(/^session_|\.jsonl?$/g, ""))].filter(
    ([id]) => !ids.has(id),
  );
  finder.hidden += files.length - old.length;
  const inFiles = old.map(([id, copies]): Stored => {
    const file = copies.reduce((a, b) => (b.modified > a.modified ? b : a));
    const load = (rows: Rows): Fields[] =>
      file.name.endsWith(".json") ? objects(readObject(file.path).messages) : [...records(file.path, rows)];
    return {
      files: () => [file.path],
      describe() {
        const rows = new Rows();
        const messages = load(rows);
        if (!messages.some(({ role }) => role)) throw new Skip("unknownFormat");
        const [createdAt, updatedAt] = [time(messages[0]?.timestamp), time(messages.at(-1)?.timestamp)];
        return { id, title: firstPrompt(addAll(rows, messages).items), createdAt, updatedAt, partial: rows.partial };
      },
      read() {
        const rows = new Rows();
        return addAll(rows, load(rows));
      },
      ...file,
    };
  });
  return [...stored, ...inFiles];
}

const configOf = (session: Fields): Fields => fields(parseJson(session.model_config));
const isSubagent = (session: Fields): boolean => session.source === "subagent" || "_delegate_from" in configOf(session);

/** Compressing a conversation ends its session and goes on in a child. Each chain of those is one conversation, newest first. */
function chains(sessions: Fields[]): [Fields, ...Fields[]][] {
  const byId = new Map(sessions.map((session) => [session.id, session]));
  const continued = (session: Fields): Fields | undefined => {
    const parent = byId.get(session.parent_session_id);
    if (parent?.end_reason !== "compression" || isSubagent(session)) return undefined;
    return configOf(session)._branched_from || configOf(session)._reset_from ? undefined : parent;
  };
  const earlier = new Set(sessions.map(continued));
  return sessions
    .filter((session) => !earlier.has(session))
    .map((tip) => {
      const chain: [Fields, ...Fields[]] = [tip];
      for (let next = continued(tip); next && !chain.includes(next); next = continued(next)) chain.push(next);
      return chain;
    });
}

function inDatabase(path: string, chain: [Fields, ...Fields[]], program: string[]): Stored {
  const [tip] = chain;
  const id = string(tip.id);
  const title = string(chain.find((session) => session.title)?.title);
  const cwd = string(tip.cwd) || string(configOf(tip).cwd);
  const updatedAt = time(tip.latest ?? tip.started_at);
  // As text, content would end at the NUL that marks a list of parts.
  const query = "SELECT *, CAST(content AS BLOB) AS bytes FROM messages WHERE session_id = ? ORDER BY id";
  return {
    path,
    row: id,
    modified: updatedAt ?? 0,
    stamp: JSON.stringify([updatedAt, title, cwd, tip.hidden, tip.rewind_count]),
    describe() {
      if (chain.some(isSubagent) || tip.hidden) return "subagent";
      const [branch, createdAt] = [string(tip.git_branch), time(chain.at(-1)?.started_at)];
      return { id, title, cwd, branch, createdAt, updatedAt, resume: [...program, "--resume", id] };
    },
    read() {
      const messages = chain.toReversed().flatMap((session) => select(path, query, string(session.id)));
      return addAll(new Rows(), withoutCopies(messages.filter(isShown).map(decoded)));
    },
  };
}

/** Inactive rows were undone, unless compression set them aside. */
const isShown = (row: Fields): boolean => (row.active !== 0 || row.compacted === 1) && row.display_kind !== "hidden";

function decoded(row: Fields): Fields {
  const text = row.bytes instanceof Uint8Array ? new TextDecoder().decode(row.bytes) : "";
  const content = text.startsWith(PARTS) ? parseJson(text.slice(PARTS.length)) : text;
  return { ...row, content, tool_calls: parseJson(row.tool_calls) };
}

/** Compression writes the messages that it keeps once more, with their original times. */
function withoutCopies(messages: Fields[]): Fields[] {
  const identity = ({ role, timestamp, content, tool_calls, tool_call_id }: Fields): string =>
    JSON.stringify([role, timestamp, tool_call_id ?? content, tool_calls]);
  return [...groupBy(messages, identity).values()].map(([first]) => first);
}

function addAll(rows: Rows, messages: Fields[]): Rows {
  for (const message of messages) {
    const text = textOf(message.content);
    if (message._compressed_summary || SUMMARY.test(text)) rows.compaction(text);
    else if (message.role === "user") rows.user(promptOf(message.content), time(message.timestamp));
    else if (message.role === "tool") rows.result(message.tool_call_id, text);
    else if (message.role === "assistant") {
      rows.reasoning(string(message.reasoning));
      rows.assistant(text);
      for (const { id, function: call } of objects(message.tool_calls)) {
        rows.call(id, fields(call).name, fields(call).arguments);
      }
    }
  }
  return rows;
}
