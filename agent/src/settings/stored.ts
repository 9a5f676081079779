import type { FileLayer } from "@wavedeck/protocol";
import { claudeServers } from "./claude-servers.ts";
import { companionsOf } from "./companions.ts";
import { readSettingsFile, type SettingsFile, settingsPaths } from "./file.ts";

/** Every file that the user or the folder holds settings in, lowest first. */
export function readStoredFiles(cwd?: string): SettingsFile[] {
  const paths = settingsPaths(cwd);
  const companions = companionsOf(cwd);
  const { everywhere, here } = claudeServers(cwd);
  const first = { user: [everywhere], project: [], local: [here] };
  return (["user", "project", "local"] satisfies FileLayer[]).flatMap((layer) => [
    ...first[layer],
    ...companions.filter((each) => each.layer === layer).map((each) => readSettingsFile(each.path, layer, each)),
    ...(paths[layer] ? [readSettingsFile(paths[layer], layer)] : []),
  ]);
}
