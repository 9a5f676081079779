import { ProblemError, presets } from "@wavedeck/protocol";
import { agentFiles } from "../../settings/agent-files.ts";
import { type AgentDefinition, agentNamed } from "../../settings/agents.ts";
import { programOf } from "../../settings/installed-agents.ts";
import type { Settings } from "../../settings/settings.ts";
import { unaccepted } from "../../settings/trust.ts";
import { MASK } from "../../system/secrets.ts";

/** All that an agent's process is started with. */
export interface Launch {
  agent: AgentDefinition;
  program: string;
  cwd: string;
  env: Record<string, string>;
}

/** Throws if the agent is not installed, or may not run there. */
export function launchOf(settings: Settings, id: string, cwd: string): Launch {
  const agent = agentNamed(settings, id);
  assertPermitted(agent, settings);
  const program = programOf(agent, settings);
  if (!program) {
    throw new ProblemError(
      "agentMissing",
      `${agent.name} needs the program ${agent.command}, which was not found. Install it${agent.adapter ? ` with \`${agent.adapter.install}\`` : ""}, or give its path as agents.${id}.command in the settings.`,
    );
  }
  const waiting = settings.trustsAll ? [] : unaccepted(cwd, agentFiles(agent, cwd));
  if (waiting.length > 0) {
    throw new ProblemError(
      "agentUntrusted",
      `The folder has settings that can make the agent run programs (${waiting.map(({ value }) => value).join(", ")}). Run \`wavedeck trust\` in ${cwd} if you trust their authors.`,
    );
  }
  return { agent, program, cwd, env: environmentOf(agent, settings) };
}

function assertPermitted({ id, name }: AgentDefinition, { resolver }: Settings): void {
  const managed = resolver.entries.filter(({ layer }) => layer === "managed");
  const guards = managed.some(({ pattern }) => pattern === "permissions.deny" || pattern === "hooks.*");
  if (!guards || managed.some(({ key }) => key === `agents.${id}`)) return;
  throw new ProblemError(
    "settings",
    `Your organisation's deny rules and hooks would not bind ${name}, which runs its own tools. It runs only if the managed settings list it under "agents".`,
  );
}

/**
 * What it would have in a terminal, and the settings' variables but for those of our own connections: it must neither
 * get our key, nor take its own to our address.
 */
function environmentOf(agent: AgentDefinition, { env, secrets }: Settings): Launch["env"] {
  const isOurs = (name: string, value: string): boolean =>
    secrets.mask(value) === MASK ||
    presets.some(({ keyVariables, addressVariable }) => [...keyVariables, addressVariable].includes(name));
  const handed = Object.entries(env)
    .filter(([name]) => !name.startsWith("WAVE_"))
    .map(([name, value = ""]) => [name, isOurs(name, value) ? process.env[name] : value])
    .filter(([, value]) => value !== undefined);
  return { ...Object.fromEntries(handed), ...agent.env };
}
