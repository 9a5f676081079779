import * as z from "zod/mini";
import { settingsLayers } from "./constants.ts";
import { request } from "./request.ts";

const text = z.string();

export const HookListing = z.object({
  event: text,
  /** Empty if everything fits. */
  matcher: text,
  /** A permission rule that a call must fit as well. */
  condition: z.optional(text),
  type: text,
  command: text,
  timeout: z.optional(z.number()),
  background: z.boolean(),
  layer: z.enum(settingsLayers),
  plugin: z.optional(text),
  path: z.optional(text),
  /** Why it never runs. */
  inactive: z.optional(z.enum(["type", "shell", "event", "matcher", "condition", "disabled", "untrusted"])),
});
export type HookListing = z.infer<typeof HookListing>;

export const hookRequests = {
  "hook/list": request({ cwd: z.optional(text) }, z.array(HookListing)),
};
