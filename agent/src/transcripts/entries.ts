import { randomUUID } from "node:crypto";
import {
  Attachment,
  HookReport,
  MemoryReport,
  Mode,
  ModelRef,
  ProblemSchema,
  Prompt,
  Queued,
  Todo,
  ToolDetail,
  ToolOutcome,
  Usage,
  Worktree,
} from "@wavedeck/protocol";
import * as z from "zod/mini";
import { Change } from "./changes.ts";
import { Reply } from "./reply.ts";

export const FORMAT_VERSION = 1;

export const Header = z.object({
  type: z.literal("session"),
  version: z.number(),
  cwd: z.string(),
  at: z.number(),
  /** A program started it, not a user at a view. */
  headless: z.optional(z.boolean()),
});
export type Header = z.infer<typeof Header>;

/** The limit on what may be sent is no limit on what can be read back. */
const StoredPrompt = z.extend(Prompt, { text: z.string() });

const stamp = { id: z.string(), at: z.number() };
const text = z.string();

const Assistant = z.object({ type: z.literal("assistant"), ...stamp, ...Reply.shape });

/** A hosted agent's own session. */
const AgentLink = z.object({
  agent: text,
  sessionId: text,
  cwd: text,
  /** The last entry that it was sent. */
  sent: text,
  /** The last that it surely holds, with its answer. One that fails in a turn may not have stored the message. */
  holds: z.optional(text),
});
export type AgentLink = z.infer<typeof AgentLink>;

/** All that a list or a view needs besides rows. Written whole, so that nobody reads further back than the last one. */
export const SavedState = z.object({
  title: z.string(),
  /** Replaces the header's, once the session has been pointed at another folder. */
  cwd: z.optional(z.string()),
  /** Only what the user picked in this session; otherwise the settings decide. */
  model: z.optional(ModelRef),
  mode: z.optional(Mode),
  /** One of the hosted agent's own modes. */
  agentMode: z.optional(z.string()),
  agentLink: z.optional(AgentLink),
  /** Its calls get their entries when they end. These had begun, and stand in for those that never do. */
  begunCalls: z.optional(z.array(Assistant)),
  worktree: z.optional(Worktree),
  /** What a WorktreeCreate hook made, where that is no worktree of the repository, and so cannot be merged. */
  hookFolder: z.optional(Worktree),
  /** The command that a new worktree has yet to run. */
  setup: z.optional(z.string()),
  changeCount: z.optional(z.number()),
  /** The entries of each rewind or undo since the last message, oldest first. */
  redo: z.optional(z.array(z.object({ rewind: z.optional(z.string()), changes: z.optional(z.string()) }))),
  queue: z.array(z.extend(Queued, { prompt: StoredPrompt })),
  todos: z.array(Todo),
  usage: Usage,
  context: z.object({ tokens: z.number(), estimated: z.boolean() }),
  /** Still true with no process holding the lock means that the process died. */
  turnOpen: z.boolean(),
});
export type SavedState = z.infer<typeof SavedState>;

/** What the model reads of a file or a tool. */
const Output = { text, images: z.optional(z.array(Attachment)) };

const Result = z.object({
  type: z.literal("result"),
  ...stamp,
  ...Output,
  outcome: ToolOutcome,
  detail: z.optional(ToolDetail),
  /** Of a model that the tool itself asked. */
  usage: z.optional(Usage),
});
const Compaction = z.object({
  type: z.literal("compaction"),
  ...stamp,
  summary: text,
  /** The user's own words from the part that the summary replaces. */
  requests: z.array(text),
  /** How many context entries before this one stay as they are. */
  kept: z.number(),
  tokensBefore: z.number(),
  tokensAfter: z.number(),
  usage: Usage,
});

export const Entry = z.discriminatedUnion("type", [
  /** `included` holds the prompt's files as they were then, so that later requests repeat this one. */
  z.object({
    type: z.literal("user"),
    ...stamp,
    prompt: StoredPrompt,
    included: z.optional(z.array(z.object(Output))),
  }),
  Assistant,
  z.object({ type: z.literal("shell"), ...stamp, command: text }),
  /** Its id is that of the row it answers, in the nearest reply, shell or invocation entry before it. */
  Result,
  /** For the model only. */
  z.object({ type: z.literal("note"), ...stamp, text }),
  /** For the user only. */
  z.object({ type: z.literal("notice"), ...stamp, problem: ProblemSchema, prompt: z.optional(Prompt) }),
  Compaction,
  /** The user named a command or a skill. Its one row gets a result, which is the text for the model. */
  z.object({ type: z.literal("invocation"), ...stamp, skill: text, args: text }),
  /** What a subagent or a skill did under the row `parent`. It is no part of this conversation's context. */
  z.object({
    type: z.literal("step"),
    ...stamp,
    parent: text,
    entry: z.discriminatedUnion("type", [Assistant, Result, Compaction]),
  }),
  z.object({ type: z.literal("clear"), ...stamp }),
  z.object({ type: z.literal("hook"), ...stamp, ...HookReport }),
  /** What a request cost that has no other trace, as that of a hook. */
  z.object({ type: z.literal("usage"), ...stamp, usage: Usage }),
  z.object({ type: z.literal("memory"), ...stamp, ...MemoryReport, usage: Usage }),
  /** What a call, or an undo, did to files. `huge` ones changed too, but their contents were not kept. */
  z.object({ type: z.literal("changes"), ...stamp, files: z.array(Change), huge: z.optional(z.array(text)) }),
  z.object({ type: z.literal("review"), ...stamp, hunks: z.array(text) }),
  /** The conversation goes on from just before that entry: a prompt, or, for a redo, another rewind. */
  z.object({ type: z.literal("rewind"), ...stamp, before: text }),
  z.object({ type: z.literal("state"), at: z.number(), state: SavedState }),
]);
export type Entry = z.infer<typeof Entry>;
export type EntryOf<Type extends Entry["type"]> = Extract<Entry, { type: Type }>;

export const stampNow = (id: string = randomUUID()): { id: string; at: number } => ({ id, at: Date.now() });

/** The id of the row that shows a reply's block. */
export const blockId = (replyId: string, index: number): string => `${replyId}:${index}`;
