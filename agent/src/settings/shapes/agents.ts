import * as z from "zod/mini";

const Seconds = z.optional(z.number().check(z.positive(), z.lte(86_400)));

export const AgentSetting = z.object({
  /** An agent that is known by its id needs none. */
  command: z.optional(z.string().check(z.trim(), z.minLength(1))),
  args: z.optional(z.array(z.string())),
  env: z.optional(z.record(z.string(), z.string())),
  name: z.optional(z.string().check(z.trim(), z.minLength(1))),
  silenceSeconds: Seconds,
  idleSeconds: Seconds,
});
export type AgentSetting = z.infer<typeof AgentSetting>;
