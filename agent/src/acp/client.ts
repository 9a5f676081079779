import type { AgentContext, ClientCapabilities } from "@agentclientprotocol/sdk";

/** The editor at the other end. */
export interface Client {
  peer: AgentContext;
  capabilities: ClientCapabilities;
}

/** The editor, as one session sees it. */
export interface SessionClient extends Client {
  sessionId: string;
}
