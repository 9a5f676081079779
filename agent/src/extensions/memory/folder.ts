import { hash } from "node:crypto";
import { join } from "node:path";
import type { Policy } from "../../permissions/types.ts";
import { mainCheckout } from "../../settings/main-checkout.ts";
import { repositoryTop, waveHome } from "../../system/paths.ts";

export const INDEX = "MEMORY.md";

const LONGEST_NAME = 200;

/** Where Wave keeps them too. A repository's worktrees and subfolders share one. */
export function memoryFolder(cwd: string): string {
  return join(waveHome(), "projects", encoded(mainCheckout(repositoryTop(cwd) ?? cwd)), "memory");
}

export const memoryZone = (cwd: string): Policy["memory"] => ({
  folder: memoryFolder(cwd),
  instructions: join(waveHome(), "AGENTS.md"),
});

function encoded(path: string): string {
  const windows = process.platform === "win32";
  const name = path
    .replace(/^([a-z]:)?[/\\]/i, "")
    .replace(/[/\\]/g, "-")
    .replace(windows ? /\s+|[<>:"|?*]/g : /\s+/g, "_");
  if (name.length <= LONGEST_NAME) return name;
  return `${name.slice(0, LONGEST_NAME - 9)}-${hash("sha256", path).slice(0, 8)}`;
}
