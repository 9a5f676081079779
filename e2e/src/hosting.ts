import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "./harness.ts";

export const smallAgentPath = join(import.meta.dirname, "small-agent.ts");

export interface AgentEvent {
  method: string;
  pid: number;
  helper?: number;
  env?: Record<string, string>;
  texts?: string[];
  sessionId?: string;
  mode?: string;
  model?: string;
}

/** The setting that adds the small agent, with these traits. */
export const smallAgent = (box: Sandbox, traits: string[] = [], more: object = {}): object => ({
  name: "Small",
  command: process.execPath,
  args: [smallAgentPath, ...traits],
  env: { AGENT_LOG: join(box.root, "agent.log"), SMALL_TOKEN: "its-own-token" },
  ...more,
});

/** What the small agent was asked, by all its processes. */
export function agentLog(box: Sandbox, method: string): AgentEvent[] {
  const path = join(box.root, "agent.log");
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  return lines.map((line): AgentEvent => JSON.parse(line)).filter((event) => event.method === method);
}
