import type { FileLayer } from "@wavedeck/protocol";
import { claudeHome, fixedPath, waveHome } from "../system/paths.ts";
import { settingsPaths } from "./file.ts";
import type { Part } from "./interpret.ts";

/** A file in another format, of which one group counts as settings. So it is layered, trusted and watched like them. */
export interface Companion extends Part {
  path: string;
  layer: FileLayer;
}

/** Lowest first. Within a layer, the settings file comes after them. */
export function companionsOf(cwd?: string): Companion[] {
  const { project, local } = settingsPaths(cwd);
  const claudeSettings = (layer: FileLayer, folder: string, name: string): Companion => ({
    path: fixedPath(folder, name),
    layer,
    group: "hooks",
    also: {
      disableAllHooks: "disableAllHooks",
      disabledMcpjsonServers: "disabledMcpjsonServers",
      enabledPlugins: "enabledPlugins",
      extraKnownMarketplaces: "marketplaces",
      pluginConfigs: "pluginConfigs",
    },
    dialect: "claude",
  });
  const user: Companion[] = [
    claudeSettings("user", claudeHome(), "settings.json"),
    { path: fixedPath(waveHome(), "mcp.json"), layer: "user", group: "mcpServers", bare: true },
  ];
  if (cwd === undefined) return user;
  return [
    ...user,
    ...(project ? [claudeSettings("project", fixedPath(cwd, ".claude"), "settings.json")] : []),
    { path: fixedPath(cwd, ".mcp.json"), layer: "project", group: "mcpServers", bare: true },
    { path: fixedPath(cwd, ".lsp.json"), layer: "project", group: "lspServers", bare: true },
    ...(local ? [claudeSettings("local", fixedPath(cwd, ".claude"), "settings.local.json")] : []),
  ];
}
