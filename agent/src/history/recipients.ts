import type { Recipient, Result } from "@wavedeck/protocol";
import { Settings } from "../settings/settings.ts";
import type { Target } from "../settings/types.ts";

export function recipients(): Result<"history/recipients"> {
  const settings = new Settings();
  const recipient = ({ provider, model, endpoint: { baseURL } }: Target): Recipient => ({
    provider: settings.connections.find(({ id }) => id === provider)?.name ?? provider,
    model,
    host: URL.canParse(baseURL) ? new URL(baseURL).host : "",
  });
  return settings.model() && { summary: recipient(settings.fastTarget()), conversation: recipient(settings.target()) };
}
