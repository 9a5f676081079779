import type { Api } from "@wavedeck/protocol";

export type Env = Readonly<Record<string, string | undefined>>;

export interface Endpoint {
  api: Api;
  baseURL: string;
  apiKey?: string;
  headers: Record<string, string>;
  /** Where the proxy variables and `NODE_EXTRA_CA_CERTS` are looked up. */
  env: Env;
  /** An embedding program's own transport. */
  fetch?: typeof fetch;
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
