import * as z from "zod/mini";
import type { Target } from "../settings/types.ts";
import { readCache, writePrivate } from "../system/files.ts";
import { deckPath } from "../system/paths.ts";
import { replyRoutes, routeURL, shown } from "./http/address.ts";

/** How requests to one model must differ from the usual ones. */
const Quirks = z.partial(
  z.object({
    /** The limit goes in `max_completion_tokens`. */
    completionTokens: z.boolean(),
    outputCap: z.number(),
    /** The prompt and the requested output together must fit in this many tokens. */
    sharedWindow: z.number(),
    /** Top-level fields to leave out. */
    without: z.array(z.string()),
    /** Anthropic's thinking, when it is not adaptive. */
    thinking: z.enum(["budget", "none"]),
    noImages: z.boolean(),
    /** Its own reasoning and signatures are not sent back. */
    plainHistory: z.boolean(),
    /** Every assistant message has a `reasoning_content`, if only an empty one. */
    reasoningRequired: z.boolean(),
    /** Every message with calls has one of Google's thought signatures. */
    signatureRequired: z.boolean(),
    /** Call ids are nine letters and digits. */
    shortIds: z.boolean(),
    /** A user message follows neither another nor a tool result. */
    alternating: z.boolean(),
  }),
);
export type Quirks = z.infer<typeof Quirks>;

const Cache = z.record(z.string(), z.object({ expires: z.number(), quirks: Quirks }));
type Cache = z.infer<typeof Cache>;

/** Servers get upgraded and reloaded under the same name, and learning anew costs only a refused request. */
const LIFETIME_MS = 24 * 60 * 60 * 1000;

const cachePath = (): string => deckPath("cache", "model-quirks.json");

const keyOf = ({ endpoint, model }: Target): string =>
  `${shown(routeURL(endpoint, replyRoutes[endpoint.api]))} ${model}`;

function readCurrent(): Cache {
  const entries = Object.entries(readCache(cachePath(), Cache) ?? {});
  return Object.fromEntries(entries.filter(([, entry]) => entry.expires > Date.now()));
}

export const recallQuirks = (target: Target): Quirks => readCurrent()[keyOf(target)]?.quirks ?? {};

export function rememberQuirks(target: Target, learned: Quirks): void {
  const cache = readCurrent();
  const key = keyOf(target);
  cache[key] = { expires: Date.now() + LIFETIME_MS, quirks: { ...cache[key]?.quirks, ...learned } };
  try {
    writePrivate(cachePath(), JSON.stringify(cache));
  } catch {
    // The reply is worth more than the cache.
  }
}
