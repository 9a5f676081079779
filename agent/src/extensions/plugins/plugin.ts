import type { Dialect, Entry } from "../../settings/interpret.ts";
import type { Settings } from "../../settings/settings.ts";

/** A plugin as a session loaded it. It stays so until `/reload-plugins`. */
export interface Plugin {
  /** Its items are named `name:item`. */
  name: string;
  root: string;
  dialect: Dialect;
  /** Where its Markdown extensions are. Each path is a folder or one file. */
  paths: Record<"commands" | "skills" | "agents", string[]>;
  /** Its `hooks.*`, `mcpServers.*` and `lspServers.*`, with variables still unexpanded. */
  entries: Entry[];
  /** For `${NAME}` in its files and for the environment of its programs: its root, its data folder and its options. */
  variables: Record<string, string>;
}

/** Until this holds, no other code for plugins is loaded. */
export const wantsPlugins = ({ resolver }: Settings): boolean =>
  resolver.entries.some(({ pattern, value }) => pattern === "enabledPlugins.*" && value);

/** What a new session with these settings would load. */
export async function pluginsOf(settings: Settings): Promise<readonly Plugin[]> {
  return wantsPlugins(settings) ? (await import("./load.ts")).loadPlugins(settings).plugins : [];
}
