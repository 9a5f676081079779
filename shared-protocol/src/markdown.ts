import * as z from "zod/mini";
import { Id, Item } from "./items.ts";
import { request } from "./request.ts";

const text = z.optional(z.string());
const list = z.optional(z.array(z.string()));

export const MarkdownKind = z.enum(["command", "skill", "agent", "rule"]);
export type MarkdownKind = z.infer<typeof MarkdownKind>;

export const MarkdownSource = z.enum(["builtIn", "plugin", "user", "project"]);
export type MarkdownSource = z.infer<typeof MarkdownSource>;

/** A command, skill, subagent or rule. */
export const MarkdownEntry = z.object({
  kind: MarkdownKind,
  name: z.string(),
  source: MarkdownSource,
  /** An `untrusted` one can be used, but allows nothing. */
  status: z.enum(["active", "untrusted", "overridden", "malformed"]),
  problem: text,
  plugin: text,
  path: text,
  description: text,
  argumentHint: text,
  model: text,
  /** What a skill allows unasked, or all that a subagent can call. */
  tools: list,
  paths: list,
  forUser: z.optional(z.boolean()),
  forModel: z.optional(z.boolean()),
});
export type MarkdownEntry = z.infer<typeof MarkdownEntry>;

export const markdownRequests = {
  /** With the plugins that this session has loaded, or else those that a new one would. */
  "markdown/list": request({ cwd: text, sessionId: z.optional(Id) }, z.array(MarkdownEntry)),
  /** The stored rows under a subagent's or a skill's row, which no page holds. */
  "session/steps": request({ sessionId: Id, itemId: z.string() }, z.array(Item)),
};
