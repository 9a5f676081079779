import { execFile } from "node:child_process";
import { dirname, join, resolve } from "node:path";
import type { Env } from "../../settings/types.ts";
import { entryAt, locate } from "../../system/real-paths.ts";
import type { Places } from "../places.ts";

const PROBE_TIMEOUT_MS = 5000;
const MOST_OUTPUT_BYTES = 64 << 20;
const DEEPEST_SUBMODULE = 3;
/** How git ends when there is no repository that it will use. */
const NO_REPOSITORY = 128;

/** Settings with which a command that only reads would start a program, at the latest to fetch a missing object. */
const RUNS_PROGRAM =
  /^(core\.(fsmonitor|pager|alternaterefscommand)|pager\..*|diff\.(external|.*\.(command|textconv))|filter\..*|gpg\.(.*\.)?program|hook\..*)$/;
const RUNS_ON_FETCH =
  /^(core\.(sshcommand|askpass|gitproxy)|credential\..*|protocol\..*|remote\..*\.(uploadpack|vcs))$/;
const FETCHES_LAZILY = /^(extensions\.partialclone|remote\..*\.promisor)$/;
const HARMLESS_VALUE = /^(|true|false|cat|less|git-lfs (clean -- %f|smudge -- %f|filter-process))$/;

/** The top of the work tree around a folder, or else the folder. */
export function workTree(folder: string): string {
  for (let at = folder; ; at = dirname(at)) {
    if (entryAt(join(at, ".git"))) return at;
    if (at === dirname(at)) return folder;
  }
}

/**
 * Whether git can look at the repository around a folder without running something that the repository chose. The
 * user's own configuration is trusted. Git is asked, since only it knows its search order and included files.
 */
export async function isInert(folder: string, env: Env, places: Places, depth = 0): Promise<boolean> {
  const git = (...args: string[]): Promise<string | number> => probe(["-C", folder, ...args], env);
  const [layout, config] = await Promise.all([
    git("rev-parse", "--git-dir", "--git-common-dir", "--git-path", "hooks/post-index-change"),
    git("config", "--list", "--show-scope", "-z"),
  ]);
  if (layout === NO_REPOSITORY) return true;
  if (typeof layout !== "string" || typeof config !== "string" || runsPrograms(config)) return false;

  const [own, common, hook, ...rest] = layout
    .trimEnd()
    .split("\n")
    .map((path) => locate(folder, path));
  // `git status` runs this hook whenever it refreshes the index.
  if (!own || !common || !hook || rest.length > 0 || entryAt(hook.real)) return false;
  // A repository that is laid out under another name than `.git` can be written like any file.
  if ([own, common].some((store) => places.folderOf(store.real) && !places.grantsPower(store))) return false;

  // `git status` and `git diff` run again inside each submodule, under its own configuration.
  const index = await git("ls-files", "--stage", "-z", "--", ":/");
  if (typeof index !== "string") return false;
  for (const [, path = ""] of index.matchAll(/(?:^|\0)160000 [^\t]*\t([^\0]*)/g)) {
    const submodule = resolve(folder, path);
    if (!entryAt(join(submodule, ".git"))) continue;
    if (depth >= DEEPEST_SUBMODULE || !(await isInert(submodule, env, places, depth + 1))) return false;
  }
  return true;
}

/**
 * The files that the index or HEAD holds, from the top of the work tree. Undefined if git cannot safely be asked, and
 * if there is a submodule, whose files are not listed.
 */
export async function trackedFiles(folder: string, env: Env, places: Places): Promise<string[] | undefined> {
  if (!(await isInert(folder, env, places))) return undefined;
  const options = ["--with-tree=HEAD", "--format=%(objectmode) %(path)", "--full-name", "-z"];
  const listing = await probe(["-C", folder, "ls-files", ...options, "--", ":/"], env);
  if (typeof listing !== "string" || /(^|\0)160000 /.test(listing)) return undefined;
  return listing
    .split("\0")
    .slice(0, -1)
    .map((entry) => entry.slice("100644 ".length));
}

function runsPrograms(config: string): boolean {
  const settings = [...config.matchAll(/([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)]
    .filter(([, scope]) => scope === "local" || scope === "worktree")
    .map(([, , key = "", value = ""]) => ({ key, value }));
  const fetches = settings.some(({ key }) => FETCHES_LAZILY.test(key));
  return settings.some(
    ({ key, value }) => (RUNS_PROGRAM.test(key) && !HARMLESS_VALUE.test(value)) || (fetches && RUNS_ON_FETCH.test(key)),
  );
}

/** Git's output, or its exit code, which is -1 if it did not run to its end. */
function probe(args: string[], env: Env): Promise<string | number> {
  // Windows looks for a program in the current folder first, so that must not be the project.
  const options = {
    cwd: dirname(process.execPath),
    env,
    timeout: PROBE_TIMEOUT_MS,
    maxBuffer: MOST_OUTPUT_BYTES,
    windowsHide: true,
  };
  return new Promise<string | number>((done) => {
    execFile("git", args, options, (error, output) =>
      done(error ? (typeof error.code === "number" ? error.code : -1) : output),
    );
  }).catch(() => -1);
}
