export const permissionModes = ["default", "acceptEdits", "plan", "dontAsk", "bypassPermissions"] as const;
export type PermissionMode = (typeof permissionModes)[number];

export const apis = ["openai-chat", "openai-responses", "anthropic"] as const;
export type Api = (typeof apis)[number];

export const settingsDefaults = {
  permissionMode: "default",
  maxInputTokens: 200_000,
  maxOutputTokens: 32_000,
  autoMemoryEnabled: true,
  autoMemoryFrequency: 1,
} as const;

/** Where a setting can come from. Each beats those before it. */
export const settingsLayers = ["default", "environment", "user", "project", "local", "managed", "option"] as const;
export type SettingsLayer = (typeof settingsLayers)[number];

/** The language of the interface and of replies while the user has chosen none. */
export function defaultLanguage(locale: string): "en" | "zh-CN" {
  return /^zh\b/i.test(locale.replace("_", "-")) ? "zh-CN" : "en";
}

/** The programs whose conversations History reads, with the names that people know them by. */
export const historySourceNames = {
  wavedeck: "Wavedeck",
  "claude-code": "Claude Code",
  codex: "Codex",
  gemini: "Gemini CLI",
  opencode: "OpenCode",
  openclaw: "OpenClaw",
  grok: "Grok",
  hermes: "Hermes",
  wave: "Wave",
} as const;
export type HistorySource = keyof typeof historySourceNames;
export const historySources = Object.keys(historySourceNames) as HistorySource[];

/** Where a model is chosen, an agent stands in as the provider `agent:ID`. No provider's own id has a colon. */
export const agentProvider = (id: string): string => `agent:${id}`;
export const agentOf = (ref: { provider: string } | null | undefined): string | undefined =>
  /^agent:(.+)$/s.exec(ref?.provider ?? "")?.[1];
/** As an agent's model: whichever it is set to itself. */
export const AGENTS_OWN_MODEL = "default";
