import { readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, sep } from "node:path";
import type { SkipReason } from "@wavedeck/protocol";
import { isMissing } from "../../system/files.ts";
import { resolvePath } from "../../system/paths.ts";
import { Skip, skipReason } from "../source.ts";

export interface FoundFile {
  path: string;
  name: string;
  size: number;
  modified: number;
  stamp: string;
}

/** The folder that a program's own variable names, or else the one under the home folder. */
export function folderFrom(variable: string, ...underHome: string[]): string {
  const override = process.env[variable]?.trim();
  return override ? resolvePath(".", override) : join(homedir(), ...underHome);
}

/** Looks through a program's folders, and keeps count of what it has to leave out. */
export class Finder {
  readonly skipped: { path: string; reason: SkipReason }[] = [];
  /** Subagents and older copies, where the name of the file gives them away. */
  hidden = 0;

  /** One bad file costs only itself. A missing one is no fault: files vanish, and most programs are not installed. */
  attempt<T>(path: string, work: () => T[]): T[] {
    try {
      return work();
    } catch (error) {
      if (!isMissing(error)) this.skipped.push({ path, reason: skipReason(error) });
      return [];
    }
  }

  /** The paths under `folder` whose every step matches its pattern. The fixed depth keeps a link from leading in circles. */
  paths(folder: string, step: RegExp | string, ...rest: (RegExp | string)[]): string[] {
    const names =
      typeof step === "string"
        ? [step]
        : this.attempt(folder, () => readdirSync(folder)).filter((name) => step.test(name));
    const paths = names.map((name) => `${folder}${sep}${name}`);
    const [next, ...further] = rest;
    return next ? paths.flatMap((path) => this.paths(path, next, ...further)) : paths;
  }

  files(folder: string, step: RegExp | string, ...rest: (RegExp | string)[]): FoundFile[] {
    return this.paths(folder, step, ...rest).flatMap((path) => this.file(path));
  }

  /** None, if it is missing or of no use. */
  file(path: string): FoundFile[] {
    return this.attempt(path, () => [statFile(path)]);
  }
}

function statFile(path: string): FoundFile {
  const stats = statSync(path);
  // Opening a pipe would wait for a writer for ever.
  if (!stats.isFile()) throw new Skip("unreadable");
  if (stats.size === 0) throw new Skip("empty");
  const { size, mtimeMs } = stats;
  return { path, name: path.slice(path.lastIndexOf(sep) + 1), size, modified: mtimeMs, stamp: `${size}:${mtimeMs}` };
}

export const ANY = /^/;

/** `Map.groupBy`, with a type that knows that no group is empty. */
export const groupBy = <T>(values: T[], keyOf: (value: T) => string): Map<string, [T, ...T[]]> =>
  Map.groupBy(values, keyOf) as Map<string, [T, ...T[]]>;
