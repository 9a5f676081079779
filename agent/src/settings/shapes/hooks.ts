import * as z from "zod/mini";

const Hook = z.looseObject({
  type: z.literal("command"),
  command: z.string(),
  timeout: z.optional(z.number().check(z.positive())),
  async: z.optional(z.boolean()),
});
export const HookGroup = z.looseObject({ matcher: z.optional(z.string()), hooks: z.array(Hook) });
