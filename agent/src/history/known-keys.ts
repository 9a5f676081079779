import { Settings } from "../settings/settings.ts";
import type { Secrets } from "../system/secrets.ts";

/** Long enough for one scan or search to read the settings once. */
const FRESH_MS = 2000;

let known: { secrets: Secrets; at: number } | undefined;

/** People paste keys into other programs too, and a key that we know never reaches a view or a file of ours. */
export function hideKeys(text: string): string {
  if (!known || Date.now() - known.at > FRESH_MS) known = { secrets: new Settings().secrets, at: Date.now() };
  return known.secrets.mask(text);
}
