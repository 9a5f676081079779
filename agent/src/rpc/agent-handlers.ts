import type { AgentOffers, agentRequests } from "@wavedeck/protocol";
import { realFolder } from "../system/folder.ts";
import type { Handlers } from "./handler.ts";

async function tryAgent(id: string, signal: AbortSignal, cwd?: string): Promise<AgentOffers> {
  const { Settings } = await import("../settings/settings.ts");
  return (await import("../engine/hosted/host.ts")).tryAgent(new Settings(cwd && realFolder(cwd)), id, signal);
}

export const agentHandlers: Pick<Handlers, keyof typeof agentRequests> = {
  "agent/offers": async ({ id, cwd }, { signal }) =>
    (await import("../engine/hosted/offers.ts")).rememberedOffers(id) ?? tryAgent(id, signal, cwd),
  async "agent/use"({ id }, { hub, signal }) {
    await tryAgent(id, signal);
    await (await import("../sessions/setup.ts")).changeSettings("user", [{ key: "agent", action: "set", value: id }]);
    await (await hub.settings()).announce();
  },
};
