import { copyFileSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { ProblemError, type Worktree } from "@wavedeck/protocol";
import { git, gitProblem, plumbing, records, tryGit } from "../../git/git.ts";
import { scratchFolder } from "../../system/folder.ts";
import { entryAt } from "../../system/real-paths.ts";
import { statusOf } from "./status.ts";

/** For commits that only we look at, which must not need the user's name or key. */
const OURS = {
  GIT_AUTHOR_NAME: "Wavedeck",
  GIT_AUTHOR_EMAIL: "wavedeck@localhost",
  GIT_COMMITTER_NAME: "Wavedeck",
  GIT_COMMITTER_EMAIL: "wavedeck@localhost",
};

const listed = (names: string[]): string =>
  names.slice(0, 10).join(", ") + (names.length > 10 ? ` and ${names.length - 10} more` : "");

export async function commit({ path }: Worktree, message: string, signal: AbortSignal): Promise<void> {
  if (!message.trim()) throw new ProblemError("invalid", "The commit message is empty.");
  await git(path, "add", "--all");
  await plumbing(path, ["commit", "--file=-"], { input: message, signal }).catch(async (error) => {
    throw (await statusOf(path)).length > 0 ? error : gitProblem("There is nothing to commit.");
  });
}

/** The merge is worked out in git's object store, so that only a fast-forward ever touches the user's files. */
export async function merge({ repository, path, branch, base }: Worktree): Promise<void> {
  if (!base)
    throw gitProblem(
      "This worktree began at a detached head, so it has no base branch. Apply it to the main checkout instead.",
    );
  await assertClean(path, "normal", "Commit them first.");
  const ref = `refs/heads/${base}`;
  const [ours, theirs] = await Promise.all([
    tryGit(repository, "rev-parse", "--verify", ref),
    git(path, "rev-parse", "HEAD"),
  ]);
  if (!ours) throw gitProblem(`There is no local branch ${base} to merge into.`);
  const common = await git(repository, "merge-base", ours, theirs);
  if (common === theirs) throw gitProblem(`${base} already has all of this work.`);
  const checkout = await checkoutOf(repository, ref);
  if (checkout) await assertClean(checkout, "no", "Commit or stash them first.");
  const result =
    common === ours
      ? theirs
      : await git(
          repository,
          "commit-tree",
          await mergedTree(repository, ours, theirs),
          "-p",
          ours,
          "-p",
          theirs,
          "-m",
          `Merge branch '${branch}'`,
        );
  if (checkout) await git(checkout, "merge", "--ff-only", "--no-overwrite-ignore", result);
  // Unlike update-ref, this refuses a branch that is being rebased, and anything but a fast-forward.
  else await git(repository, "fetch", "--no-write-fetch-head", ".", `${result}:${ref}`);
}

export async function apply({ checkout, path, start, base }: Worktree): Promise<void> {
  await assertClean(checkout, "no", "Commit or stash them first.");
  const head = await git(checkout, "rev-parse", "HEAD");
  if ((await tryGit(checkout, "merge-base", start, head)) !== start) {
    throw gitProblem(
      `${checkout} lacks commits that the worktree began with, and would get those too. Check out or update ${base ?? start} there first.`,
    );
  }
  const tree = await mergedTree(checkout, head, await commitOfEverything(path));
  assertApplies(checkout, await git(checkout, "diff-tree", "-r", "--no-renames", "-z", head, tree));
  const { output: patch } = await plumbing(checkout, ["diff-tree", "-r", "--patch", "--binary", head, tree]);
  await plumbing(checkout, ["apply", "--whitespace=nowarn"], { input: patch });
}

/** `git apply` checks every file before it changes any, but passes over these and then stops halfway. */
function assertApplies(checkout: string, listing: string): void {
  const rows = [...listing.matchAll(/:(\d+ \d+) \w+ \w+ (\w)\0([^\0]+)\0/g)].map(
    ([, modes = "", status, name = ""]) => ({ modes, status, name }),
  );
  if (rows.length === 0) throw gitProblem("The main checkout already has all of this work.");
  const nested = rows.filter(({ modes }) => modes.includes("160000")).map(({ name }) => name);
  if (nested.length > 0) throw gitProblem(`A submodule or nested repository cannot be applied: ${listed(nested)}.`);
  const deleted = new Set(rows.filter(({ status }) => status === "D").map(({ name }) => name));
  for (const { name } of rows.filter(({ status }) => status === "A")) {
    for (let part = name; part !== "."; part = dirname(part)) {
      const entry = entryAt(join(checkout, part));
      if (entry && !deleted.has(part) && (part === name || !entry.isDirectory())) {
        throw new ProblemError("conflict", `${join(checkout, part)} is in the way of ${name}, so nothing was changed.`);
      }
    }
  }
}

/** The worktree as it is, uncommitted files included, without touching its index or its branch. */
async function commitOfEverything(path: string): Promise<string> {
  using folder = scratchFolder("index");
  const env = { ...OURS, GIT_INDEX_FILE: join(folder.path, "index") };
  const run = async (...args: string[]): Promise<string> => String((await plumbing(path, args, { env })).output).trim();
  const index = await git(path, "rev-parse", "--path-format=absolute", "--git-path", "index");
  copyFileSync(index, env.GIT_INDEX_FILE);
  // Git goes by the index's own age to tell which files it must read again.
  utimesSync(env.GIT_INDEX_FILE, new Date(), statSync(index).mtime);
  await run("add", "--all");
  return await run("commit-tree", "--no-gpg-sign", await run("write-tree"), "-p", "HEAD", "-m", "Work in progress");
}

async function mergedTree(repository: string, ours: string, theirs: string): Promise<string> {
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
  const { output, code } = await plumbing(repository, args, { accept: (exit) => exit === 1 || exit === 129 });
  if (code === 129) throw gitProblem("Merging needs Git 2.38 or later.");
  const [tree = "", ...conflicts] = records(output);
  if (code === 0) return tree;
  throw new ProblemError(
    "conflict",
    `Both sides changed ${listed(conflicts)}, so nothing was changed. Merge the base branch into the worktree first.`,
  );
}

async function assertClean(folder: string, untracked: "no" | "normal", advice: string): Promise<void> {
  const files = (await statusOf(folder, `--untracked-files=${untracked}`)).map((record) => record.slice(3));
  if (files.length > 0)
    throw new ProblemError("dirty", `${folder} has uncommitted changes in ${listed(files)}. ${advice}`);
}

async function checkoutOf(repository: string, ref: string): Promise<string | undefined> {
  const entries = (await git(repository, "worktree", "list", "--porcelain", "-z")).split("\0\0").map(records);
  return entries.find((fields) => fields.includes(`branch ${ref}`))?.[0]?.slice("worktree ".length);
}
