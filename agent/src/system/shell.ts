import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

type Variables = Readonly<NodeJS.ProcessEnv>;

/** Windows spells its variables in any case, and a copy of `process.env` no longer hides that. */
const onWindows = (env: Variables, name: string): string =>
  Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1] ?? "";

/** The `bash` on the Windows PATH is usually WSL's, which sees another file system, so Git's is found through git. */
function gitBashPaths(env: Variables): string[] {
  const besideGit = onWindows(env, "PATH")
    .split(delimiter)
    .filter((folder) => existsSync(join(folder, "git.exe")))
    .flatMap((folder) => [join(folder, ".."), join(folder, "..", "..")]);
  const usual = [join(onWindows(env, "PROGRAMFILES"), "Git"), join(onWindows(env, "LOCALAPPDATA"), "Programs", "Git")];
  return [...besideGit, ...usual].map((root) => join(root, "bin", "bash.exe"));
}

function bashPaths(env: Variables): string[] {
  return [...(env.PATH ?? "").split(delimiter), "/bin", "/usr/bin"].map((folder) => join(folder, "bash"));
}

export function findShell(env: Variables): string {
  const windows = process.platform === "win32";
  const variable = windows && env.WAVE_GIT_BASH_PATH ? "WAVE_GIT_BASH_PATH" : "WAVE_SHELL";
  // Commands are judged by bash's grammar, and zsh, which Wave also takes here, reads some of them differently.
  const chosen = /zsh[^/\\]*$/.test(env[variable] ?? "") ? undefined : env[variable];
  // A relative path would run whatever the project keeps under that name.
  const usable = (path: string): boolean => isAbsolute(path) && existsSync(path);
  const shell = (chosen ? [chosen] : windows ? gitBashPaths(env) : bashPaths(env)).find(usable);
  if (shell) return shell;
  if (chosen) throw new Error(`${variable} is ${chosen}, which is not the full path of an existing shell.`);
  throw new Error(
    windows
      ? "Git Bash was not found. Install Git for Windows, or set WAVE_GIT_BASH_PATH to its bash.exe."
      : "bash was not found. Install it, or set WAVE_SHELL to the full path of bash.",
  );
}
