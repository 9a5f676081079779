import { lstatSync, realpathSync, type Stats, statSync } from "node:fs";
import { homedir } from "node:os";
import { type FileLayer, type Problem, ProblemError, type SettingsLayer, toProblem } from "@wavedeck/protocol";
import { attempt } from "../system/attempt.ts";
import { isMissing, readText, storageError } from "../system/files.ts";
import { fixedPath, waveHome } from "../system/paths.ts";
import { type Entry, interpret, type Part } from "./interpret.ts";

const MOST_BYTES = 1024 * 1024;

export const userSettingsPath = (): string => fixedPath(waveHome(), "settings.json");
export const managedSettingsPath = (): string => fixedPath(waveHome(), "remote-settings.json");

export function settingsPaths(cwd?: string): Partial<Record<FileLayer, string>> {
  const user = userSettingsPath();
  if (cwd === undefined) return { user };
  const [project, local] = [fixedPath(cwd, ".wave/settings.json"), fixedPath(cwd, ".wave/settings.local.json")];
  // In the home folder, the project's file is the user's.
  return isHome(cwd) ? { user, local } : { user, project, local };
}

/** A session's folder has its links resolved, and the home folder may be reached through one. */
const isHome = (cwd: string): boolean => cwd === homedir() || cwd === attempt(() => realpathSync.native(homedir()));

export interface SettingsFile {
  entries: Entry[];
  groups: string[][];
  problems: Problem[];
  /** Its deny rules cannot be read, now or from an earlier version, so no tool may run. */
  unusable?: Problem;
}

const latest = new Map<string, { text?: string; file: SettingsFile }>();

/** While a file is invalid, as in the middle of an edit, its last good values hold. */
export function readSettingsFile(path: string, layer: SettingsLayer, part?: Part): SettingsFile {
  const place = `${layer} ${part?.group} ${path}`;
  const earlier = latest.get(place);
  const good = earlier?.file.unusable ? undefined : earlier?.file;
  let text: string | undefined;
  let file: SettingsFile;
  try {
    text = settingsText(path);
    if (earlier?.text === text) return earlier.file;
    const { entries, groups, problems, lostDenials } = interpret(path, text, layer, part);
    const known = ({ key, value }: Entry): boolean => entries.some((now) => now.key === key && now.value === value);
    const kept = lostDenials && good?.entries.filter((entry) => entry.key === "permissions.deny" && !known(entry));
    file = { entries: [...entries, ...(kept ?? [])], groups, problems, unusable: good ? undefined : lostDenials };
  } catch (error) {
    const problem: Problem = { ...toProblem(error), code: "settings" };
    file = {
      entries: [],
      groups: [],
      ...earlier?.file,
      problems: [problem],
      unusable: good || part ? undefined : problem,
    };
  }
  latest.set(place, { text, file });
  return file;
}

/** In a cloned repository the name may be a link to a device, which would never end. */
export function settingsText(path: string, mostBytes = MOST_BYTES): string {
  let stats: Stats | undefined;
  try {
    stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) stats = statSync(path);
  } catch (error) {
    if (!isMissing(error)) throw storageError("read", path, error);
  }
  if (!stats) return "";
  // Taken for an empty file, it would lose its deny rules without a word, and a save would replace the link.
  if (stats.isSymbolicLink()) throw new ProblemError("settings", `${path} is a link to a file that does not exist.`);
  if (stats.isFile() && stats.size <= mostBytes) return readText(path) ?? "";
  throw new ProblemError("settings", `${path} must be an ordinary file of at most ${mostBytes / 2 ** 20} MB.`);
}
