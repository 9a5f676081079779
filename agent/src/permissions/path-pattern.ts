import { homedir } from "node:os";
import { isAbsolute, parse, resolve, sep } from "node:path";
import picomatch from "picomatch";
import { fold, isWithin, namesOf, realPath } from "../system/real-paths.ts";
import { expandBraces } from "./wildcards.ts";

export interface PathPattern {
  covers(path: string): boolean;
  /** Whether it could cover something inside a folder, existing or not. */
  reachesInto(folder: string): boolean;
}

type Step = "**" | ((name: string) => boolean);

/** A name is matched by a regular expression whose cost grows with each star, so both are bounded. */
const MOST_STARS_IN_NAME = 3;
const LONGEST_NAME = 255;

export const hasGlob = (text: string): boolean => /[*?[{]/.test(text);

export function pathPatternProblem(glob: string): string | undefined {
  if (/^!|[?*+@!]\(/.test(glob)) return "negation and extended globs are not supported";
  if (/^~[^/\\]/.test(glob) && glob.includes("/")) return "only ~/ can stand for a home folder";
  const globs = expandBraces(glob);
  if (!globs) return "its braces are nested, hold a range or give too many paths";
  if (globs.flatMap(namesOf).some((name) => name.split(/\*+/).length - 1 > MOST_STARS_IN_NAME)) {
    return `one name may hold at most ${MOST_STARS_IN_NAME} stars`;
  }
  return undefined;
}

/** Errs towards covering: everything below a match, a bare name at any depth, and both ends of a link. */
export function denyPattern(glob: string, cwd: string): PathPattern {
  return anyOf(
    spellings(glob).flatMap((one) => {
      const { base, names } = anchor(one, cwd);
      const patterns = [...new Set([base, realPath(base)])].map((folder) => below(folder, [...names, "**"]));
      const floats =
        isRelative(one) && (one.startsWith("**/") || (namesOf(one).length === 1 && !/^\.\.?(\/|$)/.test(one)));
      return floats ? [...patterns, atAnyDepth(namesOf(one), cwd)] : patterns;
    }),
  );
}

/** Meant for real paths. A relative glob stays inside the session's folder. */
export function allowPattern(glob: string, cwd: string): PathPattern {
  return anyOf(
    spellings(glob === "*" ? "**" : glob).map((one) => {
      const { base, names } = anchor(one, cwd);
      const pattern = below(realPath(base), hasGlob(names.at(-1) ?? "") ? names : [...names, "**"]);
      return isRelative(one) ? { ...pattern, covers: (path) => isWithin(cwd, path) && pattern.covers(path) } : pattern;
    }),
  );
}

const isRelative = (glob: string): boolean => !isAbsolute(glob) && !/^~(\/|$)/.test(glob);

const spellings = (glob: string): string[] => expandBraces(glob.replaceAll(sep, "/")) ?? [];

function anyOf(patterns: PathPattern[]): PathPattern {
  return {
    covers: (path) => patterns.some((pattern) => pattern.covers(path)),
    reachesInto: (folder) => patterns.some((pattern) => pattern.reachesInto(folder)),
  };
}

/** Splits off the folder before the first wildcard, so that the characters of `cwd` are never read as a glob. */
function anchor(glob: string, cwd: string): { base: string; names: string[] } {
  const root = isRelative(glob) ? "" : parse(glob).root || "~";
  const names = namesOf(glob.slice(root.length));
  const firstGlob = names.findIndex(hasGlob);
  const fixed = names.splice(0, firstGlob < 0 ? names.length : firstGlob);
  return { base: resolve(root === "~" ? homedir() : root || cwd, ...fixed), names };
}

const namesFrom = (folder: string, path: string): string[] => namesOf(fold(path)).slice(namesOf(folder).length);

function below(base: string, names: string[]): PathPattern {
  const steps = names.map(toStep);
  const after = (path: string): Set<number> => follow(steps, namesFrom(base, path));
  return {
    covers: (path) => isWithin(base, path) && after(path).has(steps.length),
    reachesInto: (folder) => isWithin(folder, base) || (isWithin(base, folder) && after(folder).size > 0),
  };
}

/** The folders above the session's own do not count, or a rule for `build` would cover all of `/build/app`. */
function atAnyDepth(names: string[], cwd: string): PathPattern {
  const steps = ["**", ...names, "**"].map(toStep);
  return {
    covers: (path) => follow(steps, namesFrom(isWithin(cwd, path) ? cwd : "", path)).has(steps.length),
    reachesInto: () => true,
  };
}

function toStep(name: string): Step {
  if (name === "**") return name;
  const glob = fold(name);
  const options = { dot: true, posix: true, nonegate: true, noextglob: true, keepQuotes: true };
  const fits = picomatch(glob.replace(/\*+/g, "*").replace(/[()|+]/g, "\\$&"), options);
  // Names such as `[id]` are meant literally as often as not.
  return (candidate) => candidate === glob || (candidate.length <= LONGEST_NAME && fits(candidate));
}

/** Every count of steps that can have consumed these names. Tracking all at once avoids backtracking over `**`. */
function follow(steps: Step[], names: string[]): Set<number> {
  const withSkips = (positions: Set<number>): Set<number> => {
    for (const at of positions) if (steps[at] === "**") positions.add(at + 1);
    return positions;
  };
  let positions = withSkips(new Set([0]));
  for (const name of names) {
    const next = new Set<number>();
    for (const at of positions) {
      const step = steps[at];
      if (step === "**") next.add(at);
      else if (step?.(name)) next.add(at + 1);
    }
    positions = withSkips(next);
  }
  return positions;
}
