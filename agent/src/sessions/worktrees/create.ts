import { hash, randomInt, randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, realpathSync } from "node:fs";
import { cp } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { ProblemError, type Result, type Worktree } from "@wavedeck/protocol";
import { git, gitProblem, plumbing, records, tryGit } from "../../git/git.ts";
import { mainCheckout } from "../../settings/main-checkout.ts";
import { Resolver } from "../../settings/resolver.ts";
import { PRIVATE_FOLDER } from "../../system/files.ts";
import { realFolder } from "../../system/folder.ts";
import { deckPath } from "../../system/paths.ts";
import type { SavedState } from "../../transcripts/entries.ts";
import { createByHook, removeHookOf } from "./hooks.ts";

const ADJECTIVES =
  "amber bold brisk calm clear deep early fair keen light lively mellow misty quiet salty steady sunny swift tidal warm".split(
    " ",
  );
const NOUNS =
  "anchor atoll beacon cove current delta dune fjord harbor heron inlet island lagoon otter pebble petrel reef shoal strait tern".split(
    " ",
  );
const LOCAL_SETTINGS = [".wave/settings.local.json", ".claude/settings.local.json"];

const pick = (words: string[]): string | undefined => words[randomInt(words.length)];

export async function listBranches(folder: string): Promise<Result<"worktree/branches">> {
  const cwd = realFolder(folder);
  const top = await tryGit(cwd, "rev-parse", "--show-toplevel");
  if (!top) return null;
  const [refs, head] = await Promise.all([
    git(cwd, "for-each-ref", "--sort=-committerdate", "--format=%(HEAD)%(refname)", "refs/heads", "refs/remotes"),
    tryGit(cwd, "rev-parse", "--verify", "HEAD"),
  ]);
  const named = (pattern: RegExp): string[] => refs.split("\n").flatMap((line) => pattern.exec(line)?.[1] ?? []);
  const local = named(/^.refs\/heads\/(.+)/);
  const remote = named(/^.refs\/remotes\/(.+)/).filter(
    (name) => !name.endsWith("/HEAD") && !local.includes(localName(name)),
  );
  return {
    current: named(/^\*refs\/heads\/(.+)/)[0] ?? null,
    branches: [...local, ...remote],
    hasCommits: head !== undefined,
    hasSubmodules: existsSync(join(top, ".gitmodules")),
  };
}

const localName = (remoteBranch: string): string => remoteBranch.replace(/^[^/]+\//, "");

/** Where a new session works, and what it must remember of that. */
export type Placed = { id: string; cwd: string } & Pick<SavedState, "worktree" | "hookFolder" | "setup">;

/** Makes a worktree for the repository around a folder, or has a hook make it. Git either succeeds or leaves nothing. */
export async function createWorktree(folder: string, base: string | undefined, signal: AbortSignal): Promise<Placed> {
  const [id, cwd] = [randomUUID(), realFolder(folder)];
  const settings = new Resolver(cwd);
  const path = await createByHook(cwd, id, { name: randomName(), base }, signal);
  const placed = await (path ? adopt(cwd, path, base) : addWorktree(cwd, base, settings, signal));
  return { id, ...placed, setup: settings.get("worktree.setup")?.value || undefined };
}

type Place = Omit<Placed, "id" | "setup">;

async function adopt(cwd: string, path: string, base = "HEAD"): Promise<Place> {
  const top = realFolder((await tryGit(cwd, "rev-parse", "--show-toplevel")) ?? cwd);
  const repository = mainCheckout(top);
  const made = { repository, checkout: top, path, byHook: true };
  const inside = [join(path, relative(top, cwd))].find(existsSync) ?? path;
  if (path === repository || mainCheckout(path) !== repository)
    return { cwd: inside, hookFolder: { ...made, start: "", branch: basename(path), base: null } };
  const [start, branch, { target }] = await Promise.all([
    git(path, "rev-parse", "HEAD"),
    git(path, "rev-parse", "--abbrev-ref", "HEAD"),
    resolveStart(top, base),
  ]);
  return { cwd: inside, worktree: { ...made, start, branch, base: target } };
}

async function addWorktree(
  cwd: string,
  base: string | undefined,
  settings: Resolver,
  signal: AbortSignal,
): Promise<Place> {
  const top = realFolder(await git(cwd, "rev-parse", "--show-toplevel"));
  const fresh = settings.get("worktree.baseRef")?.value === "fresh" && !base;
  const start = base ?? ((fresh && (await tryGit(top, "symbolic-ref", "refs/remotes/origin/HEAD"))) || "HEAD");
  const { commit, target } = await resolveStart(top, start);

  const repository = mainCheckout(top);
  const parent = deckPath("worktrees", `${basename(repository)}-${hash("sha256", repository).slice(0, 6)}`);
  mkdirSync(parent, { recursive: true, mode: PRIVATE_FOLDER });
  const name = await freeName(top, parent);
  const worktree: Worktree = {
    repository,
    checkout: top,
    start: commit,
    path: join(realpathSync.native(parent), name),
    branch: `worktree-${name}`,
    base: target,
  };
  await git(top, "branch", "--no-track", worktree.branch, commit);
  try {
    await git(top, "worktree", "add", worktree.path, worktree.branch);
    await copyLocalFiles(top, worktree.path, relative(top, cwd));
    if (signal.aborted) throw new ProblemError("stopped", "No worktree was made.");
    const inside = join(worktree.path, relative(top, cwd));
    if (!existsSync(inside)) throw gitProblem(`${start} has no folder ${relative(top, cwd)}.`);
    return { cwd: inside, worktree };
  } catch (error) {
    await removeWorktree(worktree);
    throw error;
  }
}

/** For a worktree in which nothing has ever run. */
export async function discardUnused(sessionId: string, worktree: Worktree): Promise<void> {
  await (await removeHookOf(sessionId, worktree))?.();
  if (!worktree.byHook) await removeWorktree(worktree);
}

async function removeWorktree({ repository, path, branch }: Worktree): Promise<void> {
  await tryGit(repository, "worktree", "remove", "--force", path);
  await tryGit(repository, "branch", "-D", branch);
}

async function resolveStart(top: string, start: string): Promise<{ commit: string; target: string | null }> {
  // A branch comes before a tag of the same name, and a name can never be taken for an option.
  for (const ref of start === "HEAD" || start.startsWith("refs/")
    ? [start]
    : [`refs/heads/${start}`, `refs/remotes/${start}`]) {
    const commit = await tryGit(top, "rev-parse", "--verify", `${ref}^{commit}`);
    if (!commit) continue;
    const full = ref === "HEAD" ? await tryGit(top, "symbolic-ref", "HEAD") : ref;
    const [, kind, name] = /^refs\/(heads|remotes)\/(.+)/.exec(full ?? "") ?? [];
    return { commit, target: name ? (kind === "heads" ? name : localName(name)) : null };
  }
  if (start === "HEAD") throw gitProblem("The repository has no commit yet. Make one before you use a worktree.");
  throw new ProblemError("notFound", `There is no branch ${start}.`);
}

async function freeName(top: string, parent: string): Promise<string> {
  const taken = (await git(top, "for-each-ref", "--format=%(refname)", "refs/heads")).split("\n");
  for (let attempt = 0; ; attempt++) {
    const name = attempt > 20 ? `${randomName()}-${attempt}` : randomName();
    if (!taken.includes(`refs/heads/worktree-${name}`) && !existsSync(join(parent, name))) return name;
  }
}

function randomName(): string {
  const first = pick(ADJECTIVES);
  return [first, pick(ADJECTIVES.filter((word) => word !== first)), pick(NOUNS)].join("-");
}

/** The ignored files that `.worktreeinclude` asks for, and the local settings. */
async function copyLocalFiles(from: string, to: string, subfolder: string): Promise<void> {
  const ignored = async (folder: string, names: string[]): Promise<string[]> =>
    records(
      (
        await plumbing(folder, ["check-ignore", "-z", "--stdin"], {
          input: names.join("\0"),
          accept: (code) => code === 1,
        })
      ).output,
    );
  const wanted = existsSync(join(from, ".worktreeinclude"))
    ? await ignored(
        from,
        records(await git(from, "ls-files", "-z", "--others", "--ignored", "--exclude-from=.worktreeinclude")),
      )
    : [];
  const settings = [...new Set(LOCAL_SETTINGS.flatMap((name) => [name, join(subfolder, name)]))].filter((name) =>
    existsSync(join(from, name)),
  );
  for (const name of [...wanted, ...settings]) {
    await cp(join(from, name), join(to, name), { recursive: true, force: false, verbatimSymlinks: true });
  }
  // They must stay out of commits here too, whatever keeps them out in the main checkout.
  if ((await ignored(to, settings)).length < settings.length) {
    const exclude = await git(to, "rev-parse", "--path-format=absolute", "--git-path", "info/exclude");
    mkdirSync(dirname(exclude), { recursive: true });
    appendFileSync(exclude, `\n${LOCAL_SETTINGS.map((name) => `**/${name}\n`).join("")}`);
  }
}
