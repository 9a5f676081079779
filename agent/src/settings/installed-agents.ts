import type { AgentInfo, Setup } from "@wavedeck/protocol";
import which from "which";
import { resolvePath } from "../system/paths.ts";
import { findProgram } from "../system/programs.ts";
import { type AgentDefinition, definedAgents } from "./agents.ts";
import type { Settings } from "./settings.ts";

/** The agent's program, if it is installed. */
export function programOf({ command, env }: AgentDefinition, settings: Settings): string | undefined {
  if (!/[/\\]/.test(command)) return findProgram(command, env?.PATH ?? settings.env.PATH ?? "");
  return which.sync(resolvePath(settings.cwd ?? ".", command), { nothrow: true }) ?? undefined;
}

/** One that the user added is listed even if its program is missing, which it then says when it is used. */
const isListed = (agent: AgentDefinition, settings: Settings): boolean =>
  Boolean(settings.resolver.get("agents.*", agent.id) || programOf(agent, settings));

export function installedAgents(settings: Settings): Pick<Setup, "agents" | "lackingAdapter"> {
  const [agents, lackingAdapter]: [AgentInfo[], AgentInfo[]] = [[], []];
  for (const agent of definedAgents(settings)) {
    const { id, name, command, args, adapter } = agent;
    if (isListed(agent, settings))
      agents.push({ id, name, command: settings.secrets.mask([command, ...args].join(" ")) });
    else if (adapter && findProgram(adapter.of, settings.env.PATH))
      lackingAdapter.push({ id, name, command: adapter.install });
  }
  return { agents, lackingAdapter };
}
