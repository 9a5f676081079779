import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, beforeEach, vi } from "vitest";
import { judge } from "../../src/permissions/judge.ts";
import type { Policy, Verdict } from "../../src/permissions/types.ts";

export type Setup = Partial<Omit<Policy, "rules"> & Policy["rules"]>;

/** `allow`, `deny`, or the reason for asking. */
export const outcome = (verdict: Verdict) => (verdict.decision === "ask" ? verdict.reason : verdict.decision);

/** One entry per line, with backslashes kept. */
export const lines = (text: TemplateStringsArray) =>
  text.raw[0]
    .split("\n")
    .map((line) => line.trim().replaceAll("\\`", "`").replaceAll("\\${", "${"))
    .filter(Boolean);

/** A project with secrets and links, a home and a folder outside both, for the tests of one file. */
export function scratch() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "wavedeck-permissions-")));
  const [cwd, home, outside] = ["project", "home", "outside"].map((name) => join(root, name));
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };

  const write = (path: string, text = "text\n") => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const link = (path: string, target: string) => symlinkSync(target, join(root, path));
  const git = (folder: string, ...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...args], {
      cwd: join(root, folder),
      env,
      stdio: "pipe",
    });
  const policy = ({ allow = [], deny = [], additionalDirectories = [], ...rest }: Setup = {}): Policy => ({
    mode: "default",
    cwd,
    readable: [],
    env,
    rules: { allow, deny, additionalDirectories },
    ...rest,
  });

  beforeAll(() => {
    for (const path of ["a.txt", "b.txt", "package.json", ".env", "src/main.ts", "src/lib/util.ts", "api/.env"])
      write(`project/${path}`);
    for (const path of ["secrets/key.pem", "app/[id]/page.tsx", "odd/--output=x", "linked/plain.txt"])
      write(`project/${path}`);
    for (const path of ["outside/notes.txt", "outside/deep/more.txt", "home/todo.txt", "home/.ssh/id"]) write(path);
    for (const path of ["keys.json", "output/long.txt"]) write(`home/.wave/deck/${path}`);
    link("project/alias", ".env");
    link("project/out", "../outside/deep");
    link("project/dangling", "../outside/new.txt");
    link("project/loop", "loop");
    link("project/linked/notes", "../../outside/notes.txt");
    git("project", "init");
    git("project", "add", "a.txt", "src");
    git("project", "commit", "-m", "Start");
  });
  beforeEach(() => {
    vi.stubEnv("HOME", home);
    vi.stubEnv("USERPROFILE", home);
  });
  afterAll(() => {
    vi.unstubAllEnvs();
    rmSync(root, { recursive: true });
  });

  const shell = (command: string, setup?: Setup) => judge("Bash", { kind: "command", command }, policy(setup));
  const file = (tool: string, path: string, setup?: Setup) => {
    const kind = tool === "Edit" || tool === "Write" ? "write" : "read";
    return judge(tool, { kind, path: join(root, path) }, policy(setup));
  };
  return { root, cwd, home, outside, env, write, link, git, policy, shell, file };
}
