import { AGENTS_OWN_MODEL, agentOf, agentProvider, type ModelRef, ProblemError } from "@wavedeck/protocol";
import type { Settings } from "./settings.ts";
import type { AgentSetting } from "./shapes/agents.ts";

export interface AgentDefinition extends AgentSetting {
  id: string;
  name: string;
  command: string;
  args: string[];
  /** What the user runs to sign in. */
  login?: string;
  /** The files and folders of a project from which it takes settings. */
  reads?: string[];
  /** Where `command` is only an adapter: the program that the user knows, and the command that installs the adapter. */
  adapter?: { of: string; install: string };
}

/** Their ids are those of their histories. */
const known: AgentDefinition[] = [
  {
    id: "claude-code",
    name: "Claude Code",
    command: "claude-agent-acp",
    args: [],
    login: "claude auth login",
    reads: [".claude", ".mcp.json"],
    adapter: { of: "claude", install: "npm install -g @agentclientprotocol/claude-agent-acp" },
  },
  {
    id: "codex",
    name: "Codex",
    command: "codex-acp",
    args: [],
    login: "codex login",
    reads: [".codex"],
    adapter: { of: "codex", install: "npm install -g @agentclientprotocol/codex-acp" },
  },
  { id: "gemini", name: "Gemini CLI", command: "gemini", args: ["--acp"], login: "gemini", reads: [".gemini"] },
  {
    id: "opencode",
    name: "OpenCode",
    command: "opencode",
    args: ["acp"],
    login: "opencode auth login",
    reads: [".opencode", "opencode.json", "opencode.jsonc"],
  },
  { id: "grok", name: "Grok", command: "grok", args: ["agent", "stdio"], login: "grok", reads: [".grok"] },
  { id: "openclaw", name: "OpenClaw", command: "openclaw", args: ["acp"] },
  { id: "hermes", name: "Hermes", command: "hermes", args: ["acp"] },
];

/** Installed or not. */
export function definedAgents({ resolver }: Settings): AgentDefinition[] {
  const all = new Map(known.map((agent) => [agent.id, agent]));
  for (const { pattern, path, value } of resolver.entries) {
    if (pattern !== "agents.*") continue;
    const [id = "", setting] = [path[1], value as AgentSetting];
    all.set(id, { id, name: id, command: id, args: [], ...known.find((agent) => agent.id === id), ...setting });
  }
  return [...all.values()];
}

export function agentNamed(settings: Settings, id: string): AgentDefinition {
  const all = definedAgents(settings);
  const agent = all.find((each) => each.id === id);
  if (agent) return agent;
  const ids = all.map((each) => each.id).join(", ");
  throw new ProblemError(
    "agentMissing",
    `There is no agent "${id}". Add it under "agents" in the settings, or use one of: ${ids}.`,
  );
}

/** The agent that runs a session, given what was picked in it, if anything. Undefined where our own engine does. */
export function hostedModel(settings: Settings, chosen?: ModelRef): ModelRef | undefined {
  const { overrides, resolver, connections } = settings;
  const id = chosen ? agentOf(chosen) : resolver.get("agent")?.value;
  const listed = connections.some(({ models }) => models.some((model) => model.id === overrides.model));
  if (!id || overrides.ownEngine || settings.fixedProvider || listed) return undefined;
  return { provider: agentProvider(id), model: overrides.model ?? chosen?.model ?? AGENTS_OWN_MODEL };
}
