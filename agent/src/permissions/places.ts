import { join } from "node:path";
import { deckPath, waveHome } from "../system/paths.ts";
import { isWithin, type Location, namesOf, realPath } from "../system/real-paths.ts";
import type { Policy } from "./types.ts";

const POWERFUL_NAMES = [".wave", ".claude", ".agents", ".git", ".mcp.json", ".lsp.json", ".claude.json"];
/** Often links into a dotfiles repository, where they go by other names. */
const POWERFUL_FILES = [".wave/settings.json", ".wave/settings.local.json", ".git/config", ".git/hooks"];

/** What a path is to a session, whatever its rules say. Paths are real unless they come as a location. */
export class Places {
  private readonly cwd: string;
  private readonly top: string;
  private readonly folders: string[];
  private readonly readable: string[];
  private realReadable?: string[];
  private readonly memory: Policy["memory"];
  private readonly deck = realPath(deckPath());

  constructor(policy: Policy) {
    this.cwd = policy.cwd;
    this.top = policy.worktree?.path ?? policy.cwd;
    this.folders = [policy.cwd, ...policy.rules.additionalDirectories.map(realPath)];
    this.readable = policy.readable;
    this.memory = policy.memory;
  }

  /** Which part of auto memory's safe zone this is. */
  memoryPart(path: string): "notes" | "instructions" | undefined {
    if (!this.memory) return undefined;
    if (isWithin(realPath(this.memory.folder), path)) return "notes";
    return realPath(this.memory.instructions) === path ? "instructions" : undefined;
  }

  /** The session's folder or the additional one that holds this path. */
  folderOf(path: string): string | undefined {
    return this.folders.find((folder) => isWithin(folder, path));
  }

  isReadable(path: string): boolean {
    return this.folderOf(path) !== undefined || this.isLent(path);
  }

  /** Wavedeck's own keys, token and transcripts. */
  isPrivate(path: string): boolean {
    return this.owns(this.deck, path) && !this.isLent(path);
  }

  holdsPrivate(folder: string): boolean {
    return isWithin(folder, this.deck);
  }

  grantsPower({ given, real }: Location): boolean {
    return (
      this.hasPowerfulName(given) ||
      this.hasPowerfulName(real) ||
      this.powerful().some((place) => this.owns(place, real))
    );
  }

  holdsPower(folder: string): boolean {
    return this.powerful().some((place) => isWithin(folder, place));
  }

  /** Each skill has a folder among these, so they are resolved only for a path that needs them. */
  private isLent(path: string): boolean {
    this.realReadable ??= this.readable.map(realPath);
    return this.realReadable.some((folder) => isWithin(folder, path));
  }

  /** A session may itself live in such a place, as a worktree does. Its own files are then ordinary. */
  private owns(place: string, path: string): boolean {
    const hostsSession = isWithin(place, this.cwd) && !isWithin(this.cwd, place);
    return isWithin(place, path) && !(hostsSession && isWithin(this.top, path));
  }

  private hasPowerfulName(path: string): boolean {
    const names = namesOf(path).slice(isWithin(this.cwd, path) ? namesOf(this.cwd).length : 0);
    // Windows ignores trailing dots and spaces, and a colon starts the name of a stream.
    return names.some((name) => POWERFUL_NAMES.includes(name.toLowerCase().replace(/(?<=\w)[. ]*(:.*)?$/s, "")));
  }

  private powerful(): string[] {
    const ofProject = [...POWERFUL_NAMES, ...POWERFUL_FILES].map((name) => join(this.cwd, name));
    return [...ofProject, waveHome(), join(waveHome(), "settings.json"), this.deck].map(realPath);
  }
}
