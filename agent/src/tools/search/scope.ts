import { realpathSync, statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import picomatch from "picomatch";
import { isMissing, storageError } from "../../system/files.ts";
import { resolvePath } from "../../system/paths.ts";
import { findFiles } from "../../system/ripgrep.ts";
import type { ToolContext } from "../tool.ts";

const slashed = (path: string): string => path.replaceAll(sep, "/");

function shown(cwd: string, path: string): string {
  const inside = relative(cwd, path);
  return slashed(isAbsolute(inside) || inside.split(sep)[0] === ".." ? path : inside);
}

/** Globs are matched here, because one given to ripgrep brings ignored files back. */
function globTest(root: string, glob: string): (file: string) => boolean {
  const matches = picomatch(glob, { dot: true, basename: !glob.includes("/") });
  return isAbsolute(glob) ? (file) => matches(slashed(join(root, file))) : (file) => matches(file);
}

function isFolder(path: string): boolean {
  try {
    const stats = statSync(path);
    if (stats.isDirectory() || stats.isFile()) return stats.isDirectory();
  } catch (error) {
    throw isMissing(error) ? new Error(`${path} does not exist.`) : storageError("read", path, error);
  }
  throw new Error(`${path} is neither a folder nor a regular file.`);
}

/** Where a search looks, less the files that a deny rule hides. */
export class Scope {
  readonly root: string;
  readonly isFolder: boolean;
  private readonly cwd: string;
  private readonly isHidden: (path: string) => boolean;

  constructor(path: string, context: ToolContext) {
    this.root = resolvePath(context.cwd, path);
    this.isFolder = isFolder(this.root);
    this.cwd = context.cwd;
    this.isHidden = context.hiddenFiles();
  }

  /** The folder's files that ripgrep names for `args`, as the model should see them. Each is judged only when it is taken. */
  async files(args: string[], glob: string | undefined, signal: AbortSignal): Promise<Iterable<string>> {
    const files = await findFiles(args, realpathSync.native(this.root), signal, {
      keep: glob ? globTest(this.root, glob) : undefined,
    });
    return files
      .values()
      .map((file) => join(this.root, file))
      .filter((path) => !this.isHidden(path))
      .map((path) => shown(this.cwd, path));
  }

  /** The root, when it is one file. */
  itself(): string[] {
    return this.isHidden(this.root) ? [] : [shown(this.cwd, this.root)];
  }
}
