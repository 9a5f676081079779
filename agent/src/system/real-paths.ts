import { lstatSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { dirname, isAbsolute, join, parse, resolve, sep } from "node:path";
import { attempt } from "./attempt.ts";

/** A path as it was given, and where it leads. */
export interface Location {
  given: string;
  real: string;
}

/** More than any system follows. */
const MOST_LINKS = 64;

const onWindows = (): boolean => process.platform === "win32";

export const namesOf = (path: string): string[] => path.split(sep === "/" ? "/" : /[/\\]/).filter(Boolean);

/** One spelling for all that the platform's usual file system takes for the same name. */
export function fold(path: string): string {
  return onWindows() || process.platform === "darwin" ? path.normalize("NFC").toLowerCase() : path;
}

export function isWithin(folder: string, path: string): boolean {
  return fold(path + sep).startsWith(fold(folder.endsWith(sep) ? folder : folder + sep));
}

/** What is at a path, without following a last link. */
export function entryAt(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }));
}

export function locate(base: string, path: string): Location {
  if (onWindows()) {
    // Windows drops `..` before it follows links, and Git Bash writes `C:\` as `/c/`.
    const given = resolve(base, path.replace(/^\/([a-z])(?:\/|$)/i, "$1:/"));
    return { given, real: realPath(given) };
  }
  return { given: resolve(base, path), real: realPath(isAbsolute(path) ? path : `${base}/${path}`) };
}

/** Follows links name by name as the system does, but also through dangling links and on to missing files. */
export function realPath(path: string): string {
  let existing = parse(path).root;
  const pending = namesOf(path.slice(existing.length)).reverse();
  const missing: string[] = [];
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === ".") continue;
    if (name === "..") {
      if (missing.pop() === undefined) existing = dirname(existing);
      continue;
    }
    const next = join(existing, name);
    // Links in /proc lead elsewhere for each process, so ours say nothing about a command's.
    if (next === "/proc") return [next, ...pending.reverse().filter((rest) => rest !== "..")].join("/");
    const entry = missing.length === 0 ? entryAt(next) : undefined;
    const target = entry?.isSymbolicLink() && links++ < MOST_LINKS ? attempt(() => readlinkSync(next)) : undefined;
    if (target !== undefined) {
      const { root } = parse(target);
      existing = root || existing;
      pending.push(...namesOf(target.slice(root.length)).reverse());
    } else if (entry) existing = next;
    else missing.push(name);
  }
  // The system's own answer restores the stored case and expands short Windows names.
  return join(attempt(() => realpathSync.native(existing)) ?? existing, missing.join(sep));
}
