import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

const STUB = /^\s*# User Memory\s+This is the user-level memory file[^.]*\.\s*$/;

const fixedPaths = new Map<string, string>();

/** `join` for the files that every turn looks for, many of them at each step. Joining took as long as looking. */
export const fixedPath = (folder: string, name: string): string =>
  fixedPaths.getOrInsertComputed(`${folder}\0${name}`, () => join(folder, name));

export const waveHome = (): string => fixedPath(homedir(), ".wave");

export const claudeHome = (): string => process.env.CLAUDE_CONFIG_DIR || fixedPath(homedir(), ".claude");

/** Those written for Claude Code stand in while the user has none for Wave. */
export function userInstructionsPath(): string {
  const own = fixedPath(waveHome(), "AGENTS.md");
  const candidates = [own, fixedPath(claudeHome(), "AGENTS.md"), fixedPath(claudeHome(), "CLAUDE.md")];
  return candidates.find((path) => existsSync(path) && !isStub(path)) ?? own;
}

/** Wave makes this file by itself, with a heading and one sentence. */
function isStub(path: string): boolean {
  const stats = statSync(path);
  return stats.isFile() && stats.size < 120 && STUB.test(readFileSync(path, "utf8"));
}

/** A path inside our own data folder. */
export function deckPath(name = "", ...below: string[]): string {
  const top = fixedPath(fixedPath(waveHome(), "deck"), name);
  return below.length > 0 ? join(top, ...below) : top;
}

/** Makes a typed path absolute, reading a leading `~` as a shell would. */
export function resolvePath(base: string, path: string): string {
  return /^~(?:$|[/\\])/.test(path) ? join(homedir(), path.slice(1)) : resolve(base, path);
}

/** The nearest folder that has a `.git`, from this one upwards. */
export function repositoryTop(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return folder === dirname(folder) ? undefined : repositoryTop(dirname(folder));
}
