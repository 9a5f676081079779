import { execFileSync } from "node:child_process";
import type { Sandbox } from "./harness.ts";

export type Git = (...args: string[]) => string;

export const gitIn =
  (box: Sandbox, cwd = box.project): Git =>
  (...args) =>
    execFileSync("git", args, { cwd, env: box.env, encoding: "utf8", stdio: "pipe", maxBuffer: 1e8 }).trim();

/** Makes the sandbox's project a repository on `main`, with these files in its first commit. */
export function repositoryIn(box: Sandbox, files: Record<string, string | Uint8Array>): Git {
  const git = gitIn(box);
  box.write({ ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n[gc]\nauto = 0\n" }, box.home);
  box.write(files);
  git("init", "--initial-branch=main");
  git("add", "--all");
  git("commit", "--quiet", "--message=First");
  return git;
}
