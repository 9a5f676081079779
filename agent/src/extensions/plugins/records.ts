import { join } from "node:path";
import { claudeHome, deckPath, waveHome } from "../../system/paths.ts";

/** The files in which each program lists the plugins that it has installed. Only the first is ever written. */
export const installRecords = (): Record<"own" | "wave" | "claude", string> => ({
  own: deckPath("plugins", "index.json"),
  wave: join(waveHome(), "plugins", "installed_plugins.json"),
  claude: join(claudeHome(), "plugins", "installed_plugins.json"),
});
