import * as z from "zod/mini";
import { limits } from "./limits.ts";
import { problemCodes } from "./problem.ts";

/** Ids become file names, so they hold nothing that a path could interpret. */
export const Id = z.string().check(z.regex(/^[A-Za-z0-9][\w-]{0,63}$/));

export const ProblemSchema = z.object({ code: z.enum(problemCodes), message: z.string() });

/** A stored file, named by the hash of its content. */
export const Attachment = z.object({
  id: z.string().check(z.regex(/^[0-9a-f]{64}$/)),
  name: z.string().check(z.maxLength(255)),
  mediaType: z.string().check(z.maxLength(255)),
  size: z.number(),
});
export type Attachment = z.infer<typeof Attachment>;

export const Prompt = z.object({
  text: z.string().check(z.maxLength(limits.promptText)),
  /** `@` chips: files or folders, absolute or relative to the session's folder. `#L3-9` picks lines. */
  files: z.optional(z.array(z.string()).check(z.maxLength(limits.promptFiles))),
  attachments: z.optional(z.array(Attachment).check(z.maxLength(limits.promptFiles))),
  /** The text is a command for the shell: what followed `!` in the composer. */
  shell: z.optional(z.boolean()),
});
export type Prompt = z.infer<typeof Prompt>;

export const Diff = z.object({
  path: z.string(),
  created: z.boolean(),
  added: z.number(),
  removed: z.number(),
  /** Each line starts with a space, `+` or `-`. */
  hunks: z.array(z.object({ oldStart: z.number(), newStart: z.number(), lines: z.array(z.string()) })),
  /** Lines left out of `hunks`. An approval leaves none out. */
  omitted: z.optional(z.number()),
});
export type Diff = z.infer<typeof Diff>;

export const Todo = z.object({ content: z.string(), status: z.enum(["pending", "in_progress", "completed"]) });
export type Todo = z.infer<typeof Todo>;

export const Question = z.object({
  question: z.string(),
  header: z.optional(z.string()),
  options: z.array(z.object({ label: z.string(), description: z.optional(z.string()) })),
  multiSelect: z.optional(z.boolean()),
});
export type Question = z.infer<typeof Question>;

/** What a tool's row shows beyond the text that the model got. */
export const ToolDetail = z.object({
  diff: z.optional(Diff),
  exitCode: z.optional(z.number()),
  /** Lines read, files or lines found, or a subagent's calls. */
  count: z.optional(z.number()),
  todos: z.optional(z.array(Todo)),
  answers: z.optional(z.array(z.object({ question: z.string(), answer: z.string() }))),
  jobId: z.optional(z.string()),
});
export type ToolDetail = z.infer<typeof ToolDetail>;

export const ToolOutcome = z.enum(["done", "failed", "refused", "interrupted"]);
export type ToolOutcome = z.infer<typeof ToolOutcome>;

const id = z.string();
const text = z.string();
/** The row of the subagent or skill that this one is nested under. */
const parent = z.optional(z.string());

/** A hook shows only while it is slow, or when it has failed, objected or has something to say. */
export const HookReport = {
  event: text,
  command: text,
  outcome: z.enum(["running", "failed", "timedOut", "skipped", "blocked", "said"]),
  text,
};

/** The notes that auto memory has just written, or why it could not. */
export const MemoryReport = {
  saved: z.array(z.object({ file: text, title: text, created: z.boolean() })),
  failure: z.optional(text),
};

/** One row of a conversation. */
export const Item = z.discriminatedUnion("type", [
  z.object({ type: z.literal("user"), id, at: z.number(), prompt: Prompt }),
  z.object({ type: z.literal("text"), id, parent, text, streaming: z.optional(z.boolean()) }),
  z.object({ type: z.literal("reasoning"), id, parent, text, streaming: z.optional(z.boolean()) }),
  z.object({
    type: z.literal("tool"),
    id,
    parent,
    name: z.string(),
    /** As the model sent it, so of any shape; empty while it streams. File contents are left to the diff. */
    input: z.record(z.string(), z.unknown()),
    status: z.union([z.enum(["pending", "waiting", "running"]), ToolOutcome]),
    /** The output so far, then the result. */
    text,
    detail: z.optional(ToolDetail),
    images: z.optional(z.array(Attachment)),
  }),
  z.object({
    type: z.literal("shell"),
    id,
    command: z.string(),
    status: z.union([z.literal("running"), ToolOutcome]),
    text,
    exitCode: z.optional(z.number()),
  }),
  /** The text is the summary that stands in for what came before. */
  z.object({ type: z.literal("compaction"), id, text, tokensBefore: z.number(), tokensAfter: z.number() }),
  z.object({ type: z.literal("clear"), id }),
  z.object({ type: z.literal("hook"), id, ...HookReport }),
  z.object({ type: z.literal("memory"), id, ...MemoryReport }),
  /** `prompt` is a message that a hook has held back, for the user to take up again. */
  z.object({ type: z.literal("notice"), id, problem: ProblemSchema, prompt: z.optional(Prompt) }),
]);
export type Item = z.infer<typeof Item>;
export type ItemOf<Type extends Item["type"]> = Extract<Item, { type: Type }>;
