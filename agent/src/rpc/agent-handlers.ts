import type { AgentOffers, agentRequests } from "@wavedeck/protocol";
import type { Handlers } from "./handler.ts";

async function tryAgent(id: string, signal: AbortSignal): Promise<AgentOffers> {
  const { Settings } = await import("../settings/settings.ts");
  return (await import("../engine/hosted/host.ts")).tryAgent(new Settings(), id, signal);
}

export const agentHandlers: Pick<Handlers, keyof typeof agentRequests> = {
  "agent/offers": async ({ id }, { signal }) =>
    (await import("../engine/hosted/offers.ts")).rememberedOffers(id) ?? tryAgent(id, signal),
  async "agent/use"({ id }, { hub, signal }) {
    await tryAgent(id, signal);
    await (await import("../sessions/setup.ts")).changeSettings("user", [{ key: "agent", action: "set", value: id }]);
    await (await hub.settings()).announce();
  },
};
