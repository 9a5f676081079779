import * as z from "zod/mini";

const text = z.optional(z.string());
const flag = z.optional(z.boolean());

/** Any type is read, so that one which cannot run is listed as such and leaves its neighbours alone. */
const Hook = z
  .looseObject({
    type: z.string().check(z.trim(), z.toLowerCase()),
    command: text,
    args: z.optional(z.array(z.string())),
    shell: text,
    url: text,
    headers: z.optional(z.record(z.string(), z.string())),
    allowedEnvVars: z.optional(z.array(z.string())),
    prompt: text,
    continueOnBlock: flag,
    if: text,
    timeout: z.optional(z.number().check(z.positive())),
    async: flag,
    asyncRewake: flag,
    onFailure: text,
    statusMessage: text,
  })
  .check(
    z.refine(({ type, command }) => type !== "command" || Boolean(command?.trim()), "expected a command"),
    z.refine(({ type, prompt }) => type !== "prompt" || Boolean(prompt?.trim()), "expected a prompt"),
    z.refine(({ type, url = "" }) => type !== "http" || /^https?:\/\//i.test(url), "expected an http or https url"),
  );
export type Handler = z.infer<typeof Hook>;

export const HookGroup = z.looseObject({ matcher: z.nullish(z.string()), hooks: z.array(Hook) });
export type HookGroup = z.infer<typeof HookGroup>;
