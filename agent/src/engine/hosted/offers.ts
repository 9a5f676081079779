import { AgentOffers } from "@wavedeck/protocol";
import { readCache, writePrivate } from "../../system/files.ts";
import { deckPath } from "../../system/paths.ts";

const pathOf = (agent: string): string => deckPath("agents", `${encodeURIComponent(agent)}.json`);

/** What the agent offered last, so that a chat can show its modes and commands before it runs. */
export const rememberedOffers = (agent: string): AgentOffers | undefined => readCache(pathOf(agent), AgentOffers);

export function rememberOffers(agent: string, offers: AgentOffers): void {
  try {
    writePrivate(pathOf(agent), JSON.stringify(offers));
  } catch {
    // It is only a cache.
  }
}
