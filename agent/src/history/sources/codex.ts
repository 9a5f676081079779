import { sep } from "node:path";
import { type Fields, fields } from "../../system/json.ts";
import { list, parseJson, promptOf, string, textOf, time } from "../json.ts";
import { firstPrompt, Rows } from "../rows.ts";
import { type Facts, Skip, type Source, type Stored } from "../source.ts";
import { type Finder, type FoundFile, folderFrom } from "../storage/finder.ts";
import { type Damage, HEAD_BYTES, lastTimestamp, MOST_BYTES, records } from "../storage/json-files.ts";
import { peek } from "../storage/peek.ts";

/** The first id is the thread's. A rewind starts a further file, which has an id of its own too. */
const ROLLOUT = /^rollout-.{19}-([^_.]+)(?:_([^.]+))?\.jsonl(?:\.zst)?$/;
const NUMBER = /^\d+$/;
const RECORD = /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"/.source;

/** Every message is stored twice. The copy that the model saw is mixed with injected context, so we take the event. */
const UNREAD = new RegExp(
  `${RECORD}(?:turn_context|world_state|token_usage|response_item","payload":\\{"type":"(?:message|reasoning)")`,
);
const UNSPOKEN = new RegExp(
  `${RECORD}(?!event_msg","payload":\\{"type":"(?:user_message|agent_message|item_completed)")|"item":\\{"type":"(?!UserMessage|AgentMessage)`,
);
const IDE_REQUEST = "## My request for Codex:";
/** Nearly all of a header, and half the time that a listing would take. */
const INSTRUCTIONS = Buffer.from('"base_instructions":{"text":"');
/** A rollout that takes over records goes on counting from them. */
const COUNTS_FROM_ZERO = /^\{"timestamp":"[^"]*",(?:"ordinal":0,)?"type"/;

interface Rollout {
  id: string;
  thread: string;
  packed: boolean;
  file: FoundFile;
}

/** By their own id. */
type Rollouts = Map<unknown, Rollout>;

function toRollout(file: FoundFile): Rollout {
  const [, thread = "", id = thread] = ROLLOUT.exec(file.name) ?? [];
  return { id, thread, packed: file.name.endsWith(".zst"), file };
}

export const codex: Source = {
  roots: () => [folderFrom("CODEX_HOME", ".codex")],
  noise: UNSPOKEN,
  find(root, finder) {
    const found = [
      ...finder.files(root, "archived_sessions", ROLLOUT),
      ...finder.files(root, "sessions", NUMBER, NUMBER, NUMBER, ROLLOUT),
    ];
    const rollouts: Rollouts = new Map();
    const newest = new Map<string, Rollout>();
    for (const rollout of found.map(toRollout)) {
      if (rollout.packed && rollouts.has(rollout.id)) continue;
      rollouts.set(rollout.id, rollout);
      // These ids sort by time.
      if (rollout.id >= (newest.get(rollout.thread)?.id ?? "")) newest.set(rollout.thread, rollout);
    }
    finder.hidden += found.length - newest.size;
    const names = threadNames(root, finder);
    return Array.from(newest.values(), (rollout): Stored => {
      const { path, size, modified, stamp } = rollout.file;
      const name = names.get(rollout.thread);
      return {
        path,
        size,
        modified,
        stamp: name ? `${stamp}:${name}` : stamp,
        files: () => filesOf(rollout, rollouts),
        describe: () => describe(rollout, rollouts, name),
        read: () => read(rollout, rollouts),
      };
    });
  },
};

const baseOf = (header: Fields | undefined): Fields => fields(fields(header?.payload).history_base);

/** The paths of rollouts that are known to inherit nothing, which no later line can change. */
const whole = new Set<string>();

/** A rollout and all that it inherits from, unless one of them is packed. */
function filesOf(start: Rollout, rollouts: Rollouts): string[] | undefined {
  const paths: string[] = [];
  for (let next: Rollout | undefined = start; next && !paths.includes(next.file.path);) {
    if (next.packed) return undefined;
    const path: string = next.file.path;
    paths.push(path);
    if (whole.has(path) || COUNTS_FROM_ZERO.test(peek(path, 0, HEAD_BYTES).toString("latin1"))) {
      whole.add(path);
      break;
    }
    const [header] = records(path, { partial: false }, { ballast: INSTRUCTIONS });
    next = rollouts.get(baseOf(header).thread_id);
  }
  return paths;
}

function threadNames(root: string, finder: Finder): Map<unknown, string> {
  const path = `${root}${sep}session_index.jsonl`;
  const entries = finder.attempt(path, () => [...records(path, { partial: false })]);
  return new Map(entries.map((entry) => [entry.id, string(entry.thread_name)]));
}

/** A thread's own header, then its records: those that a fork or a rewind took over by reference, and then its own. */
function* thread(
  rollout: Rollout,
  rollouts: Rollouts,
  damage: Damage,
  skip: RegExp,
  seen = new Set([rollout]),
): Generator<Fields> {
  let opened = false;
  const reading = { skip: (head: string): boolean => opened && skip.test(head), ballast: INSTRUCTIONS };
  for (const record of records(rollout.file.path, damage, reading)) {
    yield record;
    if (opened) continue;
    opened = true;
    const { thread_id, end_ordinal_exclusive: end } = baseOf(record);
    if (!thread_id) continue;
    const base = rollouts.get(thread_id);
    if (!base || seen.has(base)) damage.partial = true;
    else {
      for (const inherited of thread(base, rollouts, damage, skip, seen.add(base))) {
        if (inherited.type === "session_meta") continue;
        if (Number(inherited.ordinal) >= Number(end)) break;
        yield inherited;
      }
    }
  }
}

function describe(rollout: Rollout, rollouts: Rollouts, name: string | undefined): Facts | "subagent" {
  const rows = new Rows();
  let header: Fields | undefined;
  for (const record of thread(rollout, rollouts, rows, UNSPOKEN)) {
    if (!header && record.type !== "session_meta") break;
    header ??= fields(record.payload);
    if (header.thread_source === "subagent" || "subagent" in fields(header.source)) return "subagent";
    add(rows, record);
    if (name || rows.items.at(-1)?.type === "user") break;
  }
  if (!header) throw new Skip("unknownFormat");
  const id = string(header.id) || rollout.thread;
  const { path, size } = rollout.file;
  return {
    id,
    title: name || firstPrompt(rows.items),
    cwd: string(header.cwd),
    branch: string(fields(header.git).branch),
    createdAt: time(header.timestamp),
    updatedAt: rollout.packed ? undefined : lastTimestamp(path, size),
    resume: ["codex", "resume", id],
    partial: rows.partial || size > MOST_BYTES,
  };
}

function read(rollout: Rollout, rollouts: Rollouts): Rows {
  const rows = new Rows();
  for (const record of thread(rollout, rollouts, rows, UNREAD)) add(rows, record);
  return rows;
}

function add(rows: Rows, record: Fields): void {
  const payload = fields(record.payload);
  if (record.type === "compacted") rows.compaction(string(payload.message));
  if (record.type === "event_msg") addEvent(rows, payload, time(record.timestamp));
  if (record.type !== "response_item") return;
  const kind = string(payload.type);
  if (/^(?:function|custom_tool|local_shell)_call$/.test(kind)) {
    rows.call(payload.call_id, payload.name ?? "shell", payload.arguments ?? payload.input ?? payload.action);
  } else if (kind.endsWith("_call_output")) {
    const { output = payload.output, metadata } = fields(parseJson(payload.output));
    rows.result(payload.call_id, textOf(output), Boolean(fields(metadata).exit_code));
  }
}

function addEvent(rows: Rows, payload: Fields, at: number | undefined): void {
  const event = payload.type === "item_completed" ? fields(payload.item) : payload;
  const is = (...types: string[]): boolean => types.includes(string(event.type));
  if (is("user_message", "UserMessage")) {
    const text = promptOf(event.message ?? event.content);
    const request = text.indexOf(IDE_REQUEST);
    rows.user(request < 0 ? text : text.slice(request + IDE_REQUEST.length), at);
  }
  if (is("agent_message", "AgentMessage")) rows.assistant(textOf(event.message ?? event.content));
  if (is("agent_reasoning", "Reasoning")) rows.reasoning(textOf(event.text ?? event.summary_text));
  if (is("CommandExecution") && event.source === "user_shell") {
    rows.shell(string(list(event.command).at(-1)), string(event.aggregated_output), event.exit_code);
  }
  if (is("thread_rolled_back")) {
    const prompts = rows.items.flatMap((item, place) => (item.type === "user" ? [place] : []));
    rows.rewind(prompts[Math.max(0, prompts.length - Number(event.num_turns))]);
  }
}
