import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative } from "node:path";
import { type AgentDefinition, definedAgents } from "./agents.ts";
import { programOf } from "./installed-agents.ts";
import type { Settings } from "./settings.ts";
import type { Grant } from "./trust.ts";

/** The folder and those above it, as far as agents look. What the home folder holds is the user's own. */
function searched(folder: string): string[] {
  if (folder === homedir() || folder === dirname(folder)) return [];
  return existsSync(join(folder, ".git")) ? [folder] : [folder, ...searched(dirname(folder))];
}

/** An agent runs the hooks, plugins and servers that these name, and under this protocol it may ask nobody first. */
export function agentFiles({ id, name, reads = [] }: AgentDefinition, cwd: string): Grant[] {
  return searched(cwd)
    .flatMap((folder) => reads.map((file) => join(folder, file)))
    .filter((path) => existsSync(path))
    .map((path) => ({ key: `agentFiles.${id}`, value: `${name}: ${relative(cwd, path)}`, layer: "project" }));
}

export function installedAgentFiles(settings: Settings, cwd: string): Grant[] {
  return definedAgents(settings).flatMap((agent) => {
    const files = agentFiles(agent, cwd);
    return files.length > 0 && programOf(agent, settings) ? files : [];
  });
}
