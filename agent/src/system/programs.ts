import { delimiter, isAbsolute, join } from "node:path";
import which from "which";

/**
 * A program's full path. Windows and `which` look in the current folder first, and a relative entry of the PATH does
 * the same anywhere. Either would run whatever a project keeps under that name.
 */
export function findProgram(name: string, path = process.env.PATH ?? ""): string | undefined {
  for (const folder of path.split(delimiter).filter(isAbsolute)) {
    const found = which.sync(join(folder, name), { nothrow: true });
    if (found) return found;
  }
  return undefined;
}

/** Keeps that rule for what a program starts in turn, as npm's batch files start `node`. */
export const launchEnv = (env: Readonly<NodeJS.ProcessEnv> = process.env): NodeJS.ProcessEnv => ({
  ...env,
  ...(process.platform === "win32" && { NoDefaultCurrentDirectoryInExePath: "1" }),
});
