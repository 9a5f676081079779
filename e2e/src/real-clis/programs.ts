import { appendFileSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { HistorySource } from "@wavedeck/protocol";
import { binary, peersFolder, peersIn } from "../bench/peers.ts";
import type { Sandbox } from "../harness.ts";

export const MORE_PACKAGES = [
  "@google/gemini-cli@0.72.0",
  "opencode-ai@1.19.5",
  "@agentclientprotocol/claude-agent-acp@0.117.1",
  "@agentclientprotocol/codex-acp@2.14.1",
];

/** How each program runs one turn with no interface. The prompt goes last. */
export const oneTurn = {
  "claude-code": ["claude", "-p"],
  codex: ["codex", "exec", "--skip-git-repo-check"],
  gemini: ["gemini", "-p"],
  opencode: ["opencode", "run"],
} satisfies Partial<Record<HistorySource, string[]>>;

/** Puts the programs on the sandbox's PATH, on the scripted model, past their first-run questions and with no telemetry. */
export function setUp(box: Sandbox, modelUrl: string, geminiUrl: string): void {
  const bin = join(box.root, "bin");
  mkdirSync(bin);
  const modules = join(peersFolder, "node_modules");
  symlinkSync(binary("@anthropic-ai", "claude"), join(bin, "claude"));
  symlinkSync(binary("@openai", "codex"), join(bin, "codex"));
  for (const name of ["gemini", "claude-agent-acp", "codex-acp"])
    symlinkSync(join(modules, ".bin", name), join(bin, name));
  symlinkSync(join(modules, `opencode-${process.platform}-${process.arch}/bin/opencode`), join(bin, "opencode"));
  Object.assign(box.env, peersIn(box, modelUrl).env, {
    PATH: [bin, box.env.PATH].join(delimiter),
    GEMINI_API_KEY: "dummy",
    GOOGLE_GEMINI_BASE_URL: geminiUrl,
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  });
  appendFileSync(join(box.home, ".codex/config.toml"), `\nprojects."${box.project}".trust_level = "trusted"\n`);
  const files = {
    ".claude.json": {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ["dummy"] },
      projects: { [box.project]: { hasTrustDialogAccepted: true } },
    },
    ".claude/settings.json": { permissions: { defaultMode: "default" } },
    ".gemini/settings.json": {
      security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
      model: { name: "gemini-2.5-flash" },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
    },
    ".config/opencode/opencode.json": {
      model: "mock/scripted-1",
      permission: { edit: "ask", bash: "ask" },
      provider: {
        mock: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: modelUrl, apiKey: "dummy" },
          models: { "scripted-1": {} },
        },
      },
    },
  };
  for (const [name, content] of Object.entries(files)) box.write({ [name]: JSON.stringify(content) }, box.home);
}
