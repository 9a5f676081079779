import * as z from "zod/mini";

const ref = z.optional(z.string());
export const Marketplace = z.looseObject({
  source: z.discriminatedUnion("source", [
    z.object({ source: z.literal("github"), repo: z.string(), ref }),
    z.object({ source: z.literal("git"), url: z.string(), ref }),
    z.object({ source: z.literal("directory"), path: z.string() }),
  ]),
  autoUpdate: z.optional(z.boolean()),
});
