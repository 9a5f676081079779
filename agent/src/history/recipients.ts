import { agentOf, type Recipient, type Result } from "@wavedeck/protocol";
import { agentNamed } from "../settings/agents.ts";
import { Settings } from "../settings/settings.ts";
import type { Target } from "../settings/types.ts";
import { realFolder } from "../system/folder.ts";

function recipient({ connections }: Settings, { provider, model, endpoint: { baseURL } }: Target): Recipient {
  const host = URL.canParse(baseURL) ? new URL(baseURL).host : "";
  return { provider: connections.find(({ id }) => id === provider)?.name ?? provider, model, host };
}

/** A summary follows the user's own settings. A session also follows those of its folder. */
export function recipients(cwd: string | undefined): Result<"history/recipients"> {
  const [own, inFolder] = [new Settings(), new Settings(cwd && realFolder(cwd))];
  const agent = agentOf(inFolder.runner());
  return {
    summary: own.model() && recipient(own, own.fastTarget()),
    conversation: agent
      ? { provider: agentNamed(inFolder, agent).name, model: "", host: "" }
      : inFolder.model() && recipient(inFolder, inFolder.target()),
  };
}
