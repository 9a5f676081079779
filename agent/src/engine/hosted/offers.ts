import type { SessionConfigOption, SessionModeState } from "@agentclientprotocol/sdk";
import { type AgentChoice, AgentOffers } from "@wavedeck/protocol";
import { readCache, writePrivate } from "../../system/files.ts";
import { deckPath } from "../../system/paths.ts";

/** One of a session's settings. Without `configId` it is changed by the older method that was made for it. */
export interface Selector {
  configId?: string;
  current: string;
  choices: AgentChoice[];
}

export function selectorIn(options: SessionConfigOption[] | null | undefined, category: string): Selector | undefined {
  const option = options?.find((each) => (each.category ?? each.id) === category);
  if (option?.type !== "select") return undefined;
  const choices = option.options
    .flatMap((each) => ("group" in each ? each.options : [each]))
    .map(({ value, name, description }) => ({ id: value, name, description: description ?? undefined }));
  return { configId: option.id, current: option.currentValue, choices };
}

export function modeSelector({ currentModeId, availableModes }: SessionModeState): Selector {
  const choices = availableModes.map(({ id, name, description }) => ({
    id,
    name,
    description: description ?? undefined,
  }));
  return { current: currentModeId, choices };
}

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
