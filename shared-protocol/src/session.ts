import * as z from "zod/mini";
import { AgentOffers } from "./agents.ts";
import { permissionModes } from "./constants.ts";
import { Diff, Id, Item, ProblemSchema, Prompt, Question, Todo } from "./items.ts";
import { Worktree } from "./worktree.ts";

export const Mode = z.enum(permissionModes);

export const ModelRef = z.object({ provider: z.string(), model: z.string().check(z.minLength(1)) });
export type ModelRef = z.infer<typeof ModelRef>;

/** `input` counts the whole request, cached tokens included. */
export const Usage = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
  /** Some of it was counted by us, because the server reported nothing. */
  estimated: z.boolean(),
});
export type Usage = z.infer<typeof Usage>;

export const ApprovalReason = z.enum([
  "hook",
  "edit",
  "command",
  "outside",
  "protected",
  "unparsed",
  "mayReachDenied",
  "fetch",
  "mcp",
]);
export type ApprovalReason = z.infer<typeof ApprovalReason>;

/** What a tool call waits for. Its id is that of the call's row. */
export const Ask = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("approval"),
    id: z.string(),
    tool: z.string(),
    /** The type of the subagent that asks. */
    subagent: z.optional(z.string()),
    reason: ApprovalReason,
    command: z.optional(z.string()),
    /** With links resolved. */
    path: z.optional(z.string()),
    diff: z.optional(Diff),
    /** What would leave the machine or reach a server: an address, or arguments as JSON. */
    preview: z.optional(z.string()),
    /** What "always" would allow in this folder. When empty, "always" is not on offer. */
    rules: z.array(z.string()),
    /** The hosted agent that asks. `rules` then holds its own words for "always", and a refusal carries no reason. */
    agent: z.optional(z.string()),
    /** Where one call changes several files. */
    moreDiffs: z.optional(z.array(Diff)),
  }),
  z.object({
    type: z.literal("question"),
    id: z.string(),
    questions: z.array(Question),
    agent: z.optional(z.string()),
  }),
  z.object({ type: z.literal("plan"), id: z.string(), plan: z.string(), agent: z.optional(z.string()) }),
]);
export type Ask = z.infer<typeof Ask>;

export const Answer = z.discriminatedUnion("type", [
  z.object({ type: z.literal("once") }),
  z.object({ type: z.literal("always") }),
  /** One text per question, in order. */
  z.object({ type: z.literal("answers"), answers: z.array(z.string()) }),
  z.object({ type: z.literal("approvePlan"), mode: z.enum(["default", "acceptEdits"]) }),
  /** Fits every kind of ask. The model gets the reason. */
  z.object({ type: z.literal("refuse"), reason: z.optional(z.string()) }),
]);
export type Answer = z.infer<typeof Answer>;

/** A steering message joins the running turn at its next step; the others wait for the turn to end. */
export const Queued = z.object({ id: Id, prompt: Prompt, steer: z.boolean() });
export type Queued = z.infer<typeof Queued>;

export const Job = z.object({ id: z.string(), command: z.string() });
export type Job = z.infer<typeof Job>;

export const Retry = z.object({ attempt: z.number(), of: z.number(), at: z.number(), problem: ProblemSchema });
export type Retry = z.infer<typeof Retry>;

/** That `/reload-plugins` would change something for a session, or what it has just loaded. */
export const PluginNews = z.discriminatedUnion("type", [
  z.object({ type: z.literal("changed") }),
  z.object({ type: z.literal("reloaded"), names: z.array(z.string()), problems: z.array(ProblemSchema) }),
]);
export type PluginNews = z.infer<typeof PluginNews>;

export const SessionState = z.object({
  cwd: z.string(),
  title: z.string(),
  /** Null while no model is connected. */
  model: z.nullable(ModelRef),
  mode: Mode,
  /** The hosted agent that runs the turns. `offers` is there while its process is. */
  agent: z.nullable(z.object({ name: z.string(), mode: z.optional(z.string()), offers: z.optional(AgentOffers) })),
  /** `elsewhere`: another process is running a turn, so this one only reads. */
  activity: z.enum(["idle", "working", "compacting", "elsewhere"]),
  retry: z.nullable(Retry),
  asks: z.array(Ask),
  /** After Stop, a failure or a restart the queue waits until the user sends or steers something. */
  queue: z.array(Queued),
  todos: z.array(Todo),
  /** Background commands that still run. */
  jobs: z.array(Job),
  usage: Usage,
  context: z.object({ tokens: z.number(), limit: z.number(), estimated: z.boolean() }),
  folderMissing: z.boolean(),
  worktree: z.optional(Worktree),
  /** Moves when files are changed, undone or reviewed. Absent until the first change. */
  changeCount: z.optional(z.number()),
  canRedo: z.optional(z.boolean()),
  pluginNews: z.nullish(PluginNews),
});
export type SessionState = z.infer<typeof SessionState>;

export const SessionSummary = z.object({
  id: Id,
  cwd: z.string(),
  title: z.string(),
  createdAt: z.number(),
  updatedAt: z.number(),
  status: z.enum(["idle", "running", "waiting"]),
  worktree: z.optional(Worktree),
  waitingFor: z.optional(z.enum(["command", "edit", "approval", "question", "plan"])),
  /** A turn ended while no view showed the session. */
  unread: z.optional(z.boolean()),
  /** Why the transcript cannot be opened. */
  problem: z.optional(ProblemSchema),
});
export type SessionSummary = z.infer<typeof SessionSummary>;

/** Items are in reading order; the cursor leads to older ones. */
export const ItemPage = z.object({ data: z.array(Item), nextCursor: z.nullable(z.string()) });
export type ItemPage = z.infer<typeof ItemPage>;

/** The newest page ends with the rows of the running turn. Batches of events up to `seq` are already in it. */
export const Snapshot = z.object({ seq: z.number(), state: SessionState, page: ItemPage });
export type Snapshot = z.infer<typeof Snapshot>;

export const SessionEvent = z.discriminatedUnion("type", [
  /** Replaces the row with this id, or adds it at the end. */
  z.object({ type: z.literal("item"), item: Item }),
  /** Extends a row's `text`. */
  z.object({ type: z.literal("append"), id: z.string(), text: z.string() }),
  z.object({ type: z.literal("remove"), id: z.string() }),
  z.object({ type: z.literal("state"), patch: z.partial(SessionState) }),
  /** Start over: the view fell behind, or another process wrote to the session. */
  z.object({ type: z.literal("reset"), snapshot: Snapshot }),
]);
export type SessionEvent = z.infer<typeof SessionEvent>;
