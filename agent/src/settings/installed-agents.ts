import { delimiter, isAbsolute } from "node:path";
import type { AgentInfo } from "@wavedeck/protocol";
import which from "which";
import { resolvePath } from "../system/paths.ts";
import { type AgentDefinition, definedAgents } from "./agents.ts";
import type { Settings } from "./settings.ts";

/** The agent's program, if it is installed. A relative folder on PATH would run whatever a project keeps there. */
export function programOf({ command, env }: AgentDefinition, settings: Settings): string | undefined {
  const folders = (env?.PATH ?? settings.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const candidates = /[/\\]/.test(command) ? [settings.cwd ?? "."] : folders;
  for (const folder of candidates) {
    const found = which.sync(resolvePath(folder, command), { nothrow: true });
    if (found) return found;
  }
  return undefined;
}

/** One that the user added is listed even if its program is missing, which it then says when it is used. */
export function installedAgents(settings: Settings): AgentInfo[] {
  return definedAgents(settings)
    .filter((agent) => settings.resolver.get("agents.*", agent.id) || programOf(agent, settings))
    .map(({ id, name, command, args }) => ({ id, name, command: settings.secrets.mask([command, ...args].join(" ")) }));
}
