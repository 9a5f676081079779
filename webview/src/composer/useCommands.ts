import type { HostedAgent } from "../agents/useAgent.ts";
import { useQuery } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { useMessages } from "./messages.ts";

export interface SlashCommand {
  /** With its slash. */
  name: string;
  description?: string;
  argumentHint?: string;
}

export interface CommandScope {
  host: Host;
  cwd: string | null;
  sessionId: string | null;
  /** Its commands take the place of the user's. */
  agent?: HostedAgent;
}

/** The interface's own commands, then the user's. Those are asked for again each time that they become `wanted`. */
export function useCommands({ host, cwd, sessionId, agent }: CommandScope, wanted: boolean): SlashCommand[] {
  const t = useMessages();
  const scope = { cwd: cwd ?? undefined, sessionId: sessionId ?? undefined };
  const { value = [] } = useQuery(host, "markdown/list", wanted && !agent ? scope : null);
  const own = Object.entries(t.commands).map(([name, description]) => ({ name, description }));
  if (agent) {
    const ours = own.filter(({ name }) => name !== "/compact");
    const theirs = (agent.offers?.commands ?? []).map(({ name, description }) => ({ name: `/${name}`, description }));
    return [...ours, ...theirs.filter((command) => ours.every(({ name }) => name !== command.name))];
  }
  const listed = value
    .filter(({ forUser, status, source }) => forUser && status !== "overridden" && source !== "builtIn")
    .map(({ name, description, argumentHint }) => ({ name: `/${name}`, description, argumentHint }));
  return [...new Map([...own, ...listed].map((command) => [command.name, command])).values()];
}
