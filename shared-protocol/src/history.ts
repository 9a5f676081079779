import * as z from "zod/mini";
import { historySources } from "./constants.ts";
import { Id } from "./items.ts";
import { limits } from "./limits.ts";
import { done, request } from "./request.ts";
import { ItemPage } from "./session.ts";

const text = z.string();
const count = z.number();
const Source = z.enum(historySources);

/** The id is the other program's own, so it can be any text. */
export const HistoryRef = z.object({ source: Source, id: text });
export type HistoryRef = z.infer<typeof HistoryRef>;

export const HistorySession = z.object({
  ...HistoryRef.shape,
  /** Null if the program recorded none. */
  cwd: z.nullable(text),
  /** The repository to group it under, where `cwd` is a worktree of ours. */
  project: z.optional(text),
  title: text,
  createdAt: z.number(),
  updatedAt: z.number(),
  branch: z.optional(text),
  /** The file or database that holds it. */
  path: text,
  /** The program and its arguments. No shell needs them quoted. Null if the conversation cannot be resumed. */
  resume: z.nullable(z.array(text)),
});
export type HistorySession = z.infer<typeof HistorySession>;

export const SkipReason = z.enum(["empty", "unreadable", "locked", "unknownFormat"]);
export type SkipReason = z.infer<typeof SkipReason>;

export const SourceReport = z.object({
  source: Source,
  /** Where we looked. */
  roots: z.array(text),
  listed: count,
  /** Among the listed: damaged, or too large to be looked at whole. */
  partial: count,
  /** Subagents and older copies. */
  hidden: count,
  skipped: count,
  /** The first few of the skipped. */
  examples: z.array(z.object({ path: text, reason: SkipReason })),
});
export type SourceReport = z.infer<typeof SourceReport>;

/** One match in a message. `itemId` is the message's row. */
export const Snippet = z.object({
  itemId: text,
  role: z.enum(["user", "assistant"]),
  before: text,
  match: text,
  after: text,
});
export type Snippet = z.infer<typeof Snippet>;

/** Has the first three messages that match. */
export const HistoryHit = z.object({ ...HistorySession.shape, snippets: z.array(Snippet) });
export type HistoryHit = z.infer<typeof HistoryHit>;

/** Who gets the conversation if the user goes ahead. */
export const Recipient = z.object({ provider: text, model: text, host: text });
export type Recipient = z.infer<typeof Recipient>;

export const HistoryDetail = z.object({
  /** What the user and the assistant said, without tool calls. */
  messages: count,
  /** `program`: the other CLI left it. `model`: the user asked for it. `prompt`: it is the first prompt. */
  summary: z.object({ from: z.enum(["program", "model", "prompt"]), text }),
  /** Some of it could not be read. */
  partial: z.boolean(),
  folderExists: z.boolean(),
  systemTerminal: z.boolean(),
});
export type HistoryDetail = z.infer<typeof HistoryDetail>;

const ref = HistoryRef.shape;

export const historyRequests = {
  /**
   * Finds text in what the user and the assistant said, ignoring case and the kind of white space. Hits arrive newest
   * first as `history/hits`, all of them before the answer. Cancelling the request ends the search.
   */
  "history/search": request(
    {
      searchId: Id,
      query: text.check(z.maxLength(limits.searchText)),
      sources: z.optional(z.array(Source)),
      sessionIds: z.optional(z.array(text)),
      /** The most sessions to find. */
      limit: z.optional(z.int().check(z.gte(1))),
    },
    /** `more`: there are hits past the limit. `incomplete`: time ran out, or a file was too large to read whole. */
    z.object({ more: z.boolean(), incomplete: z.boolean() }),
  ),
  /** Sends every session as `history/changed`, and then what changes on disk, until `history/unwatch`. */
  "history/watch": request({}, done),
  "history/unwatch": request({}, done),
  "history/detail": request(ref, HistoryDetail),
  /** The newest rows, or those before the cursor. */
  "history/items": request({ ...ref, cursor: z.optional(text) }, ItemPage),
  /** Each is null while no model is connected. `cwd` is the folder that the conversation would go on in. */
  "history/recipients": request(
    { cwd: z.optional(text) },
    z.object({ summary: z.nullable(Recipient), conversation: z.nullable(Recipient) }),
  ),
  /** Sends the conversation to the fast model. */
  "history/summarize": request(ref, text),
  /**
   * Copies the conversation into a new session of ours. Nothing is sent until its next message. With `inPlace`, the
   * program that wrote the conversation runs that session, and takes up its own record of it.
   */
  "history/continue": request({ ...ref, cwd: text, inPlace: z.optional(z.boolean()) }, z.object({ sessionId: Id })),
  /** Starts the original CLI in the conversation's folder. For a terminal of ours, see `terminal/open`. */
  "history/resume": request({ ...ref, terminal: z.enum(["ide", "system"]) }, done),
};

export const historyNotifications = {
  /** The watch has ended with the process that reads histories. `history/watch` starts both anew. */
  "history/interrupted": z.object({}),
  "history/hits": z.object({ searchId: Id, hits: z.array(HistoryHit) }),
  "history/changed": z.object({
    /** New or changed. */
    sessions: z.array(HistorySession),
    removed: z.array(HistoryRef),
    /** Present until the first scan has ended. */
    progress: z.optional(z.object({ done: count, total: count })),
    /** Comes with the last message of a scan. */
    reports: z.optional(z.array(SourceReport)),
  }),
};
