import type { Api, PermissionMode } from "@wavedeck/protocol";
import type { McpServer } from "./shapes/servers.ts";

export type Env = Readonly<Record<string, string | undefined>>;

/** Command-line or library options. They beat every file and are never stored. */
export interface Overrides {
  baseURL?: string;
  apiKey?: string;
  api?: Api;
  serverUrl?: string;
  provider?: string;
  model?: string;
  fastModel?: string;
  permissionMode?: PermissionMode;
  language?: string;
  maxInputTokens?: number;
  maxTokens?: number;
  autoMemoryEnabled?: boolean;
  autoMemoryFrequency?: number;
  defaultHeaders?: Record<string, string>;
  subagentHeaders?: Record<string, Record<string, string>>;
  /** By name, as in `.mcp.json`. They join those of the files, and their variables are not expanded. */
  mcpServers?: Record<string, McpServer>;
  fetch?: typeof fetch;
  trustProject?: boolean;
  /** Host no other agent: the program's user has asked for ours, and counts on its modes. */
  ownEngine?: boolean;
}

export interface Endpoint {
  api: Api;
  baseURL: string;
  apiKey?: string;
  headers: Record<string, string>;
  /** Where the proxy variables and `NODE_EXTRA_CA_CERTS` are looked up. */
  env: Env;
  /** An embedding program's own transport. */
  fetch?: typeof fetch;
  /** The server that renews `apiKey`, where that is the token of a login. */
  login?: Endpoint;
}

/** Everything needed to call one model. */
export interface Target {
  provider: string;
  model: string;
  endpoint: Endpoint;
  maxInputTokens: number;
  maxOutputTokens: number;
  /** Copied into the request body, over our own fields. */
  options: Record<string, unknown>;
  vision: boolean;
  /** Mark cache points in chat completions too, for gateways in front of Anthropic's models. */
  promptCaching: boolean;
}

export interface PermissionRules {
  allow: string[];
  deny: string[];
  /** Absolute paths. */
  additionalDirectories: string[];
}
