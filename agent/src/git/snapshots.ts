import { hash } from "node:crypto";
import { accessSync, constants, existsSync, lstatSync, mkdirSync, rmSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import { ProblemError } from "@wavedeck/protocol";
import { isMissing, PRIVATE_FOLDER, readText, writePrivate } from "../system/files.ts";
import { tryLock } from "../system/lock.ts";
import { deckPath, waveHome } from "../system/paths.ts";
import { listFiles } from "../system/ripgrep.ts";
import { type Content, LARGEST_RECORDED } from "./content.ts";
import { gitProblem, type PlumbingOptions, plumbing, records } from "./git.ts";

const MOST_FILES = 200_000;
const TIME_LIMIT_MS = 60_000;

/** For folders with no ignore file of their own. */
const NEVER_RECORDED = ["node_modules/", ".venv/", "__pycache__/"];

/** Bytes are taken as they are, and no program that a configuration names is started. */
const AS_THEY_ARE = "* -text -filter -ident -working-tree-encoding\n";
const CONFIG = [
  "core.fsmonitor=false",
  "core.hooksPath=/dev/null",
  "core.splitIndex=false",
  "core.looseCompression=1",
  "core.fsync=none",
];

export interface Snapshot {
  tree: string;
  /** Files that are there but not in the tree, being huge or unreadable. */
  leftOut: Set<string>;
}

export interface Difference {
  path: string;
  before: Content | null;
  after: Content | null;
}

const KINDS: Record<string, Content["kind"]> = { "100644": "file", "100755": "executable", "120000": "link" };

/**
 * Notices which files change, through a git directory of our own that looks at the user's folder. Their index, refs
 * and stash are never touched. It is a cache: whoever needs a file's earlier contents copies them out at once.
 */
export class Snapshots {
  private readonly name: string;
  private readonly store: string;

  constructor(
    readonly root: string,
    private readonly repository?: string,
    private readonly format = "sha1",
  ) {
    this.name = hash("sha256", root).slice(0, 24);
    this.store = deckPath("cache", "snapshots", this.name);
  }

  /** For the repository around a folder, or else for the folder. */
  static async around(cwd: string): Promise<Snapshots> {
    const asked = ["--show-toplevel", "--path-format=absolute", "--git-common-dir", "--show-object-format"];
    const found = await plumbing(cwd, ["rev-parse", ...asked], { accept: (code) => code === 128 });
    const [top = cwd, common, format] = found.code === 0 ? String(found.output).trimEnd().split("\n") : [];
    return new Snapshots(join(top), common, format);
  }

  async take(): Promise<Snapshot> {
    const signal = AbortSignal.timeout(TIME_LIMIT_MS);
    let release = await tryLock(`snapshots-${this.name}`);
    for (; !release; release = await tryLock(`snapshots-${this.name}`)) await sleep(5, undefined, { signal });
    try {
      await this.prepare();
      // Git gives up on a file that is being written as it reads.
      const attempt = (): Promise<Snapshot> => this.update(signal);
      return await attempt().catch(attempt).catch(attempt);
    } finally {
      release();
    }
  }

  /** Drops the cache. */
  forget(): void {
    rmSync(this.store, { recursive: true, force: true });
  }

  private async update(signal: AbortSignal): Promise<Snapshot> {
    // Only a git that was killed can have left this, as we hold the lock.
    rmSync(join(this.store, "index.lock"), { force: true });
    const [differing, untracked, unchangedTree] = await Promise.all([
      this.git(["diff-files", "--name-status", "-z"], { signal }),
      this.git(["ls-files", "--others", "--exclude-standard", "-z"], { signal }),
      this.writeTree(signal),
    ]);
    const rows = [...String(differing).matchAll(/(\w)\0([^\0]+)\0/g)];
    const named = (deleted: boolean): string[] =>
      rows.filter(([, status]) => (status === "D") === deleted).map(([, , name = ""]) => name);
    const { recordable, leftOut } = await this.sort([...named(false), ...records(untracked)], signal);
    const dropped = [...named(true), ...named(false).filter((name) => leftOut.has(join(this.root, name)))];
    if (recordable.length + dropped.length === 0) return { tree: unchangedTree, leftOut };
    const updateIndex = async (names: string[], ...options: string[]): Promise<unknown> =>
      names.length > 0 && this.git(["update-index", ...options, "-z", "--stdin"], { input: names.join("\0"), signal });
    await updateIndex(dropped, "--force-remove");
    await updateIndex(recordable, "--add", "--remove", "--replace");
    return { tree: await this.writeTree(signal), leftOut };
  }

  /** Yields in batches, so that a command that changes thousands of files needs little memory. */
  async *differences(from: Snapshot, to: Snapshot): AsyncGenerator<Difference> {
    if (from.tree === to.tree) return;
    const listing = String(await this.git(["diff-tree", "-r", "--no-renames", "-z", from.tree, to.tree]));
    const rows = [...listing.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)];
    const lost: string[] = [];
    for (let first = 0; first < rows.length; first += 50) {
      const batch = rows.slice(first, first + 50);
      const blobs = await this.read(batch.flatMap(([, , , before = "", after = ""]) => [before, after]));
      for (const [, oldMode = "", newMode = "", oldId = "", newId = "", name = ""] of batch) {
        const content = (mode: string, id: string): Content | null | undefined => {
          const [kind, bytes] = [KINDS[mode], blobs.get(id)];
          return mode === "000000" ? null : kind && bytes && { kind, bytes };
        };
        const [path, before, after] = [join(this.root, name), content(oldMode, oldId), content(newMode, newId)];
        if (from.leftOut.has(path) || to.leftOut.has(path)) continue;
        if (before === undefined || after === undefined) lost.push(name);
        else yield { path, before, after };
      }
    }
    if (lost.length === 0) return;
    // The repository has thrown away objects that we borrowed, so the cache starts over.
    this.forget();
    throw gitProblem(`git no longer has the earlier contents of ${lost.slice(0, 5).join(", ")}.`);
  }

  private async prepare(): Promise<void> {
    const { repository, format } = this;
    const stamp = join(this.store, "info", "attributes");
    if (existsSync(stamp)) return;
    mkdirSync(this.store, { recursive: true, mode: PRIVATE_FOLDER });
    await plumbing(this.store, ["init", "--bare", "--template=", `--object-format=${format}`]);
    // What the repository already holds is not stored a second time.
    if (repository) writePrivate(join(this.store, "objects", "info", "alternates"), `${repository}/objects\n`);
    const own = relative(this.root, waveHome()).replaceAll(sep, "/");
    const excluded = [
      ...NEVER_RECORDED,
      `/${own}/`,
      (repository && readText(join(repository, "info", "exclude"))) ?? "",
    ];
    writePrivate(join(this.store, "info", "exclude"), excluded.join("\n"));
    writePrivate(stamp, AS_THEY_ARE);
  }

  private async sort(names: string[], signal: AbortSignal): Promise<{ recordable: string[]; leftOut: Set<string> }> {
    const [recordable, leftOut] = [[] as string[], new Set<string>()];
    for (const [index, name] of names.entries()) {
      if (names.length > MOST_FILES)
        throw new ProblemError("tooLarge", `${this.root} holds more than ${MOST_FILES} files that are not ignored.`);
      if (index % 2000 === 1999) await breathe();
      const path = join(this.root, name);
      // Git stops at a nested repository, until the index holds something from inside it.
      if (name.endsWith("/")) for (const file of await listFiles(path, signal, MOST_FILES)) names.push(name + file);
      else if (isRecordable(path)) recordable.push(name);
      else leftOut.add(path);
    }
    return { recordable, leftOut };
  }

  private async writeTree(signal: AbortSignal): Promise<string> {
    return String(await this.git(["write-tree", "--missing-ok"], { signal })).trim();
  }

  private async read(ids: string[]): Promise<Map<string, Buffer>> {
    const output = await this.git(["cat-file", "--batch"], { input: `${ids.join("\n")}\n` });
    const blobs = new Map<string, Buffer>();
    for (let at = 0; at < output.length;) {
      const start = output.indexOf("\n", at) + 1;
      const [id = "", , size] = output.toString("latin1", at, start - 1).split(" ");
      if (size) blobs.set(id, output.subarray(start, start + Number(size)));
      at = size ? start + Number(size) + 1 : start;
    }
    return blobs;
  }

  private async git(args: string[], options?: PlumbingOptions): Promise<Buffer> {
    const place = [
      `--git-dir=${this.store}`,
      `--work-tree=${this.root}`,
      ...CONFIG.flatMap((setting) => ["-c", setting]),
    ];
    return (await plumbing(this.root, [...place, ...args], options)).output;
  }
}

/** A file that is gone counts too: its removal is recorded. */
function isRecordable(path: string): boolean {
  try {
    const stats = lstatSync(path);
    if (stats.isFile()) accessSync(path, constants.R_OK);
    return stats.isSymbolicLink() || (stats.isFile() && stats.size <= LARGEST_RECORDED);
  } catch (error) {
    return isMissing(error);
  }
}
