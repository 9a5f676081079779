import * as z from "zod/mini";
import { AgentInfo } from "./agents.ts";
import { apis } from "./constants.ts";
import { Id, ProblemSchema } from "./items.ts";
import { Mode, ModelRef } from "./session.ts";

export const ModelInfo = z.object({ id: z.string(), contextWindow: z.optional(z.number()) });
export type ModelInfo = z.infer<typeof ModelInfo>;

const provider = { id: Id, name: z.string(), api: z.enum(apis), baseURL: z.string() };

export const Provider = z.object({
  ...provider,
  hasKey: z.boolean(),
  /** The environment variable that supplies the key. */
  keyVariable: z.optional(z.string()),
  /** False for one that only the environment defines, which cannot be removed here. */
  saved: z.boolean(),
  models: z.array(ModelInfo),
});
export type Provider = z.infer<typeof Provider>;

/** Without `apiKey`, the key known for this id is used, provided that the address keeps its origin. */
export const ProviderDraft = z.object({ ...provider, apiKey: z.optional(z.string()) });
export type ProviderDraft = z.infer<typeof ProviderDraft>;

export const Setup = z.object({
  providers: z.array(Provider),
  agents: z.array(AgentInfo),
  /** Those that are installed, but for their adapter. `command` installs it. */
  lackingAdapter: z.array(AgentInfo),
  /** What a new session starts with. */
  model: z.nullable(ModelRef),
  mode: Mode,
  problems: z.array(ProblemSchema),
});
export type Setup = z.infer<typeof Setup>;
