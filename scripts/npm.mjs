import { execFileSync } from "node:child_process";
import { join } from "node:path";

export const root = join(import.meta.dirname, "..");

/**
 * Runs the npm that is running us, on this checkout. It would otherwise inherit the mode of a global install.
 * @param {string[]} args
 * @returns {void}
 */
export function npm(...args) {
  const here = ["--global=false", "--location=project", "--prefix", root, "--dry-run=false"];
  // The output goes to stderr, because `npm pack` prints its result on stdout.
  execFileSync(process.execPath, [String(process.env.npm_execpath), ...args, ...here], { cwd: root, stdio: [0, 2, 2] });
}
