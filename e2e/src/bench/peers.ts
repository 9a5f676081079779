import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Env, type Running, repositoryRoot, type Sandbox } from "../harness.ts";
import { type Beside, stated } from "./report.ts";

const PACKAGES = [
  "@openai/codex@0.182.0",
  "@anthropic-ai/claude-code@2.1.361",
  "@anthropic-ai/claude-agent-sdk@0.3.361",
];
export const peersFolder = join(repositoryRoot, ".cache/peers");

function installed(pinned: string): boolean {
  const manifest = join(peersFolder, "node_modules", pinned.replace(/@[^@]+$/, ""), "package.json");
  return existsSync(manifest) && pinned.endsWith(`@${JSON.parse(readFileSync(manifest, "utf8")).version}`);
}

export function installPeers(more: string[] = []): void {
  const packages = [...PACKAGES, ...more];
  if (packages.every(installed)) return;
  mkdirSync(peersFolder, { recursive: true });
  execSync(`npm install --prefix . --ignore-scripts --no-audit --no-fund ${packages.join(" ")}`, {
    cwd: peersFolder,
    stdio: ["ignore", "ignore", "inherit"],
  });
}

/** The native program itself, not the Node wrapper that would slow it down. */
export function binary(scope: string, name: string): string {
  const root = join(peersFolder, "node_modules", scope);
  const path = readdirSync(root, { recursive: true, encoding: "utf8" }).find(
    (each) =>
      each.includes(`-${process.platform}-${process.arch}/`) &&
      !each.startsWith("claude-agent-sdk") &&
      each.endsWith(`/${name}`) &&
      statSync(join(root, each)).isFile(),
  );
  if (!path) throw new Error(`${name} has no build for this system.`);
  return join(root, path);
}

export interface Peers {
  /** What points both at the scripted model. */
  env: Env;
  codex(...args: string[]): Running;
  claude(...args: string[]): Running;
}

/** The peers in the sandbox, on the scripted model, with telemetry and updates off. */
export function peersIn(box: Sandbox, url: string): Peers {
  const config = [
    'model = "scripted-1"',
    'model_provider = "mock"',
    "check_for_update_on_startup = false",
    "analytics.enabled = false",
    "features = { daemon_auto_start = false, daemon_updates = false, plugins = false }",
    `model_providers.mock = { name = "mock", base_url = "${url}", env_key = "MOCK_KEY", wire_api = "responses" }`,
  ];
  box.write({ ".codex/config.toml": config.join("\n") }, box.home);
  const claudeEnv = {
    ANTHROPIC_BASE_URL: new URL(url).origin,
    ANTHROPIC_API_KEY: "dummy",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_AUTOUPDATER: "1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
  const [codex, claude] = [binary("@openai", "codex"), binary("@anthropic-ai", "claude")];
  return {
    env: { ...claudeEnv, MOCK_KEY: "dummy" },
    codex: (...args) => box.spawn(codex, args, { MOCK_KEY: "dummy" }),
    claude: (...args) => box.spawn(claude, args, claudeEnv),
  };
}

/** Wave 1.1.3 is not on npm, and its figures are known only at the usual size. */
export const wave = (scale: number, value: number): Beside | undefined =>
  scale === 1 ? stated("Wave", value) : undefined;
