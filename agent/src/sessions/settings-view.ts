import { existsSync } from "node:fs";
import { join } from "node:path";
import type { SettingsView } from "@wavedeck/protocol";
import { folderGrants } from "../extensions/markdown/grants.ts";
import { accountAt, accountName } from "../settings/account.ts";
import { settingsPaths } from "../settings/file.ts";
import { Settings } from "../settings/settings.ts";
import { shown, shownLists, shownValues } from "../settings/shown.ts";
import { digestOf, isDeclined, unaccepted } from "../settings/trust.ts";
import { userInstructionsPath } from "../system/paths.ts";
import { setupOf } from "./setup.ts";

const stored = (path: string): { path: string; exists: boolean } => ({ path, exists: existsSync(path) });

export const folderInstructionPaths = (cwd: string): string[] =>
  ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"].map((name) => join(cwd, name));

/** All that the settings page shows, from the same resolver that the next turn will ask. */
export async function settingsView(cwd?: string): Promise<SettingsView> {
  const grants = cwd === undefined ? [] : unaccepted(cwd, await folderGrants(cwd));
  const settings = new Settings(cwd);
  const { entries } = settings.resolver;
  const waiting = [...settings.resolver.waiting, ...grants];
  const server = settings.server?.baseURL;
  const account = server && accountAt(server);
  const candidates = cwd === undefined ? [] : folderInstructionPaths(cwd).map(stored);
  const instructions = candidates.find(({ exists }) => exists) ?? candidates[0];
  return {
    values: shownValues(settings),
    lists: shownLists(settings),
    variables: entries.filter(({ path, source }) => source && path[0] === "env").map((entry) => shown(settings, entry)),
    setup: setupOf(settings),
    files: Object.fromEntries(Object.entries(settingsPaths(cwd)).map(([layer, path]) => [layer, stored(path)])),
    instructions: [stored(userInstructionsPath()), ...(instructions ? [instructions] : [])],
    trust: {
      trusted: settings.trusted,
      waiting: waiting.map((entry) => shown(settings, entry)),
      declined: cwd !== undefined && waiting.length > 0 && isDeclined(cwd, waiting),
      digest: digestOf(waiting),
    },
    organisation: server
      ? { server: settings.secrets.mask(server), account: account ? accountName(account) : null }
      : null,
  };
}
