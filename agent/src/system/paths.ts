import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const waveHome = (): string => join(homedir(), ".wave");

export const claudeHome = (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");

/** Those written for Claude Code stand in while the user has none for Wave. */
export function userInstructionsPath(): string {
  const own = join(waveHome(), "AGENTS.md");
  return [own, join(claudeHome(), "AGENTS.md"), join(claudeHome(), "CLAUDE.md")].find(existsSync) ?? own;
}

/** A path inside our own data folder. */
export const deckPath = (...parts: string[]): string => join(waveHome(), "deck", ...parts);

/** Makes a typed path absolute, reading a leading `~` as a shell would. */
export function resolvePath(base: string, path: string): string {
  return /^~(?:$|[/\\])/.test(path) ? join(homedir(), path.slice(1)) : resolve(base, path);
}
