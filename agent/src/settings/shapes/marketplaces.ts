import * as z from "zod/mini";

const within = { ref: z.optional(z.string()), path: z.optional(z.string()) };

export const MarketplaceSource = z.discriminatedUnion("source", [
  z.object({ source: z.literal("github"), repo: z.string(), ...within }),
  z.object({ source: z.literal("git"), url: z.string(), ...within }),
  z.object({ source: z.enum(["directory", "file"]), path: z.string() }),
  /** Claude Code's other types. They are no mistake, though only Claude Code can fetch them. */
  z.object({ source: z.enum(["url", "npm", "settings"]) }),
]);
export type MarketplaceSource = z.infer<typeof MarketplaceSource>;

export const Marketplace = z.looseObject({ source: MarketplaceSource, autoUpdate: z.optional(z.boolean()) });
export type Marketplace = z.infer<typeof Marketplace>;
