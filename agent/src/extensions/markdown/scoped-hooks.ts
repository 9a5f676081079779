import { dirname } from "node:path";
import type { Entry } from "../../settings/interpret.ts";
import type { Plugin } from "../plugins/plugin.ts";
import type { Skill, Subagent } from "./definitions.ts";

/** A file's own hooks, in the form in which a plugin brings its hooks to a turn. */
export function hooksAsPlugin({ kind, name, path, dialect, plugin, hooks }: Skill | Subagent): Plugin {
  const entries = Object.entries(hooks).flatMap(([written, groups]) => {
    const event = kind === "agent" && written.toLowerCase() === "stop" ? "SubagentStop" : written;
    const key = { pattern: "hooks.*", key: `hooks.${event}`, path: ["hooks", event] } satisfies Partial<Entry>;
    return groups.map((value): Entry => ({ ...key, value, layer: "user", source: path }));
  });
  const root = dirname(path);
  const variables = { ...plugin?.variables, CLAUDE_SKILL_DIR: root, WAVE_SKILL_DIR: root };
  return { name, root, dialect, paths: { commands: [], skills: [], agents: [] }, entries, variables };
}
