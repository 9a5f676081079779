import { join } from "node:path";
import { expect, test } from "vitest";
import { outcome, scratch } from "./scratch.ts";

const { root, shell, git, write } = scratch();

let count = 0;
function repository(...settings: string[][]) {
  const name = `repository-${count++}`;
  write(`${name}/a.txt`);
  git(name, "init");
  for (const setting of settings) git(name, "config", ...setting);
  return name;
}
const status = async (folder: string) => outcome(await shell("git status", { cwd: join(root, folder) }));

test.each([
  ["core.fsmonitor", "./watch"],
  ["core.pager", "./page"],
  ["diff.external", "./compare"],
  ["diff.word.textconv", "./convert"],
  ["filter.crypt.clean", "./clean"],
  ["gpg.program", "./verify"],
])("git asks where the repository sets %s", async (...setting) => {
  expect(await status(repository(setting))).toBe("command");
});

test("ordinary settings, the user's own, a worktree and a folder without a repository need no prompt", async () => {
  write("home/.gitconfig", "[core]\npager = delta\n");
  const lfs = ["filter.lfs.process", "git-lfs filter-process"];
  expect(
    await status(
      repository(["core.hooksPath", ".husky/_"], ["core.fsmonitor", "true"], ["core.sshCommand", "ssh -4"], lfs),
    ),
  ).toBe("allow");
  git("project", "worktree", "add", "../worktree");
  expect(await status("worktree/src")).toBe("allow");
  expect(await status("outside")).toBe("allow");
});

test("included settings count", async () => {
  const name = repository(["include.path", "../shared.config"]);
  write(`${name}/shared.config`, "[core]\nfsmonitor = ./watch\n");
  expect(await status(name)).toBe("command");
});

test("so does the hook that a refreshed index runs", async () => {
  const name = repository(["core.hooksPath", "hooks"]);
  write(`${name}/hooks/post-index-change`);
  write(`${name}/sub/a.txt`);
  expect(await status(`${name}/sub`)).toBe("command");
});

test("and the command that would fetch a missing object", async () => {
  expect(await status(repository(["remote.origin.promisor", "true"], ["core.sshCommand", "./ssh"]))).toBe("command");
});

test("and the settings of a submodule", async () => {
  const name = repository();
  git(name, "clone", "../project", "inner");
  git(name, "add", "inner");
  expect(await status(name)).toBe("allow");
  git(`${name}/inner`, "config", "core.fsmonitor", "./watch");
  expect(await status(name)).toBe("command");
});

test("a bare repository among the project's files is not trusted", async () => {
  git("project", "init", "--bare", "store");
  for (const command of ["cd store && git log", "git -C store/refs log"])
    expect(outcome(await shell(command))).toBe("command");
});

test("a diff asks only where it could show a denied file", async () => {
  const name = repository();
  const diff = async (words = "") =>
    outcome(await shell(`git diff ${words}`, { cwd: join(root, name), deny: ["Read(.env)"] }));
  const commit = () => git(name, "commit", "-m", "Step");
  write(`${name}/deep/深/.env`);
  write(`${name}/old`);
  git(name, "add", "a.txt");
  commit();
  expect(await diff()).toBe("allow");
  git(name, "add", "deep");
  expect(await diff("--cached")).toBe("mayReachDenied");
  commit();
  git(name, "rm", "-r", "deep");
  expect(await diff("HEAD")).toBe("mayReachDenied");
  commit();
  expect([await diff("HEAD"), await diff("old")]).toEqual(["allow", "allow"]);
  for (const words of ["HEAD~1", "before", "old --", "old..HEAD"]) expect(await diff(words)).toBe("mayReachDenied");
  git(name, "clone", "../project", "inner");
  git(name, "add", "inner");
  expect(await diff()).toBe("mayReachDenied");
});
