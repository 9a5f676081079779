// Unlike an import of `node:fs/promises`, this loads it only on use.
import { existsSync, promises } from "node:fs";
import { dirname, join } from "node:path";
import type { Result } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { readCache, storageError, writePrivate } from "../system/files.ts";
import { realFolder } from "../system/folder.ts";
import { deckPath } from "../system/paths.ts";

const MOST_RECENT = 10;
const recentPath = (): string => deckPath("recent-folders.json");

/** Holds a pick that a read-only home could not store. */
let pickedLast: string[] = [];

export function recentFolders(): string[] {
  const stored = readCache(recentPath(), z.array(z.string())) ?? [];
  return [...new Set([...pickedLast, ...stored])].filter((path) => existsSync(path));
}

export function pickFolder(typed: string): string {
  const path = realFolder(typed);
  pickedLast = [path];
  try {
    writePrivate(recentPath(), JSON.stringify(recentFolders().slice(0, MOST_RECENT)));
    pickedLast = [];
  } catch {
    // Sending a message reports the disk's trouble; reading old conversations should still work.
  }
  return path;
}

export function forgetFolder(path: string): string[] {
  const rest = recentFolders().filter((other) => other !== path);
  writePrivate(recentPath(), JSON.stringify(rest));
  return rest;
}

export async function browseFolder(typed = "~"): Promise<Result<"folder/browse">> {
  const path = realFolder(typed);
  const entries = await promises.readdir(path, { withFileTypes: true }).catch((error) => {
    throw storageError("read", path, error);
  });
  const leadsToFolder = (name: string): Promise<boolean> =>
    promises.stat(join(path, name)).then(
      (stats) => stats.isDirectory(),
      () => false,
    );
  const isFolder = await Promise.all(
    entries.map((entry) => (entry.isSymbolicLink() ? leadsToFolder(entry.name) : entry.isDirectory())),
  );
  const names = entries.filter((_, index) => isFolder[index]).map(({ name }) => name);
  const byName = new Intl.Collator(undefined, { numeric: true }).compare;
  const hidden = (name: string): number => Number(name.startsWith("."));
  names.sort((a, b) => hidden(a) - hidden(b) || byName(a, b));
  return {
    path,
    parent: dirname(path) === path ? null : dirname(path),
    folders: names.map((name) => ({ name, path: join(path, name) })),
  };
}
