import { homedir } from "node:os";
import { isAbsolute, join, posix } from "node:path";
import { ProblemError } from "@wavedeck/protocol";
import * as z from "zod/mini";
import type { MarketplaceSource } from "../../settings/shapes/marketplaces.ts";
import { isFolder, realFolder } from "../../system/folder.ts";
import { resolvePath } from "../../system/paths.ts";
import { MASK } from "../../system/secrets.ts";

const optional = z.optional(z.string());

/** Where a plugin or a marketplace is fetched from. `file` names a catalogue that is not in its usual place. */
export const Origin = z.union([
  z.object({ folder: z.string(), file: optional }),
  z.object({ url: z.string(), ref: optional, file: optional }),
]);
export type Origin = z.infer<typeof Origin>;

const GIT_URL = /^(?:(?:https?|ssh|git|file):\/\/[^\s-]|\w[\w.-]*@\w[\w.-]*:)/i;
const GITHUB_REPOSITORY = /^\w[\w.-]*\/[\w.-]+$/;

export const isGitUrl = (text: string): boolean => GIT_URL.test(text);

export function gitOrigin(address: string, pinned?: string, file?: string): Origin {
  const [repository = "", named] = address.split("#", 2);
  const url = GITHUB_REPOSITORY.test(repository)
    ? `https://github.com/${repository.replace(/\.git$/, "")}.git`
    : repository;
  const ref = pinned || named || undefined;
  if (!isGitUrl(url) || /\p{Cc}/u.test(url))
    throw new ProblemError("invalid", `"${withoutLogin(address)}" is neither a git URL nor owner/repository.`);
  if (ref && !/^[^\p{Cc}\s:+^-][^\p{Cc}\s:]*$/u.test(ref))
    throw new ProblemError("invalid", `"${ref}" is not a branch, tag or commit.`);
  return { url, ref, file };
}

/** Reads a folder, a git URL or GitHub's `owner/repository`, the last two with an optional `#ref`. */
export function typedOrigin(typed: string, cwd = homedir()): Origin {
  // File managers put quotes around a copied path.
  const text = typed.trim().replace(/^(["'])(.*)\1$/, "$2");
  if (!text) throw new ProblemError("invalid", "Name a folder or a git URL.");
  const path = resolvePath(cwd, text);
  const isPath = isAbsolute(text) || /^[.~]/.test(text) || isFolder(path);
  return isPath ? { folder: realFolder(path) } : gitOrigin(text);
}

/** A relative folder starts at `base`. */
export function marketplaceOrigin(source: MarketplaceSource, base: string): Origin {
  switch (source.source) {
    case "github":
      return gitOrigin(source.repo, source.ref, source.path);
    case "git":
      return gitOrigin(source.url, source.ref, source.path);
    case "directory":
      return { folder: resolvePath(base, source.path) };
    case "file": {
      const path = resolvePath(base, source.path).replaceAll("\\", "/");
      const folder = posix.dirname(path).replace(/\/\.(claude|wave)-plugin$/, "");
      return { folder: join(folder), file: posix.relative(folder, path) };
    }
    default:
      throw unsupported(source.source);
  }
}

export const unsupported = (type: string): ProblemError =>
  new ProblemError(
    "invalid",
    `Wavedeck fetches from folders and git repositories, not from a source of the type "${type}". What Claude Code has installed from it works here.`,
  );

export const sameOrigin = (a: Origin, b: Origin): boolean => keyOf(a) === keyOf(b);
const keyOf = (origin: Origin): string =>
  JSON.stringify(["folder" in origin ? origin.folder : [origin.url, origin.ref], origin.file]);

export const withoutLogin = (text: string): string => text.replace(/(?<=https?:\/\/)[^\s/]+(?=@)/gi, MASK);

export const describe = (origin: Origin): string =>
  "folder" in origin ? origin.folder : withoutLogin(origin.url) + (origin.ref ? `#${origin.ref}` : "");
