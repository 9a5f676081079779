import { hash } from "node:crypto";
import { dirname, join } from "node:path";
import { readText } from "../../system/files.ts";
import { type Fields, fields } from "../../system/json.ts";
import { list, objects, string, textOf, textParts, time } from "../json.ts";
import { firstPrompt, Rows } from "../rows.ts";
import { type Facts, Skip, type Source, type Stored } from "../source.ts";
import { ANY, type FoundFile, folderFrom, groupBy } from "../storage/finder.ts";
import { readObject, readOptionalObject, records } from "../storage/json-files.ts";

const INJECTED = /^\s*<(?:session|loaded|hook)_context>/;
/** The files of an `@` mention follow the prompt, from this part on. */
const MENTIONED = /^\s*--- Content from referenced files ---/;

const folderHash = (path: string): string => hash("sha256", path);

export const gemini: Source = {
  roots() {
    const home = folderFrom("GEMINI_CLI_HOME");
    return [join(home, ".gemini"), join(home, ".cache", ".gemini")];
  },
  folderKey: folderHash,
  find(root, finder) {
    const found = finder.files(root, "tmp", ANY, "chats", /^session-.*\.jsonl?$/);
    // An upgrade copies a session to another folder, and a resume adds a log beside it. All keep its name.
    const copies = groupBy(found, ({ name }) => name.replace(/\.jsonl?$/, ""));
    finder.hidden += found.length - copies.size;
    return [...copies.values()].map((files): Stored => {
      const file = files.reduce((a, b) => ((b.name.length - a.name.length || b.modified - a.modified) > 0 ? b : a));
      return { ...file, files: () => [file.path], describe: () => describe(root, file), read: () => replay(file).rows };
    });
  },
};

function describe(root: string, file: FoundFile): Facts | "subagent" {
  const { meta, rows } = replay(file);
  const id = string(meta.sessionId);
  if (!id) throw new Skip("unknownFormat");
  if (meta.kind === "subagent") return "subagent";
  const prompt = firstPrompt(rows.items);
  if (!prompt) throw new Skip("empty");
  const known = (): string[] => Object.keys(fields(readOptionalObject(join(root, "projects.json")).projects));
  return {
    id,
    title: string(meta.summary) || prompt,
    cwd:
      readText(join(dirname(dirname(file.path)), ".project_root"))?.trim() ||
      known().find((path) => folderHash(path) === meta.projectHash),
    folderKey: string(meta.projectHash),
    createdAt: time(meta.startTime),
    updatedAt: time(meta.lastUpdated),
    resume: ["gemini", "--resume", id],
    partial: rows.partial,
  };
}

/** The file is a log of changes. The older layout, one object, is like a single change that sets everything. */
function replay({ path }: FoundFile): { meta: Fields; rows: Rows } {
  const rows = new Rows();
  const meta: Fields = {};
  let messages = new Map<unknown, Fields>();
  for (const change of path.endsWith(".json") ? [readObject(path)] : records(path, rows)) {
    if ("$rewindTo" in change) {
      const kept = Math.max(0, [...messages.keys()].indexOf(change.$rewindTo));
      messages = new Map([...messages].slice(0, kept));
    } else if (change.$patch) messages = patched(messages, fields(change.$patch));
    else if (change.id) messages.set(change.id, change);
    else {
      const { messages: all, ...rest } = fields(change.$set ?? change);
      Object.assign(meta, rest);
      if (all) messages = new Map(objects(all).map((message, place) => [message.id ?? place, message]));
    }
  }
  for (const message of messages.values()) add(rows, message);
  return { meta, rows };
}

function patched(messages: Map<unknown, Fields>, { updates, removeIds, orderIds }: Fields): Map<unknown, Fields> {
  for (const { id, content } of objects(updates)) if (content) Object.assign(messages.get(id) ?? {}, { content });
  for (const id of list(removeIds)) messages.delete(id);
  // The order names only the messages that move, which go after all the others.
  for (const id of list(orderIds)) {
    const message = messages.get(id);
    if (message && messages.delete(id)) messages.set(id, message);
  }
  return messages;
}

function add(rows: Rows, message: Fields): void {
  if (message.type === "user") {
    const parts = textParts(message.displayContent ?? message.content).filter((part) => !INJECTED.test(part));
    const mentioned = parts.findIndex((part) => MENTIONED.test(part));
    rows.user(parts.slice(0, mentioned < 0 ? undefined : mentioned).join("\n"), time(message.timestamp));
  }
  if (message.type !== "gemini") return;
  rows.reasoning(textOf(objects(message.thoughts).map(({ description }) => description)));
  const { content } = message;
  rows.assistant(textOf(Array.isArray(content) ? content.filter((part) => !fields(part).thought) : content));
  for (const call of objects(message.toolCalls)) {
    rows.call(call.id, call.name, call.args);
    const { output, error } = fields(fields(objects(call.result)[0]?.functionResponse).response);
    if (call.status === "success" || call.status === "error") {
      rows.result(call.id, string(output ?? error ?? call.resultDisplay), call.status === "error");
    }
  }
}
