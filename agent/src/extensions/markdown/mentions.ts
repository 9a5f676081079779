import { statSync } from "node:fs";
import { attempt } from "../../system/attempt.ts";
import { resolvePath } from "../../system/paths.ts";

/** Code is matched so that it is passed over. */
const MENTION = /^[ \t]*(```|~~~)[\s\S]*?^[ \t]*\1|`[^`\n]*`|(?<!\S)@(?<path>[^\s`\0]{1,1000})/gm;
const MOST_MENTIONS = 50;

/** Each `@path` that names a file, as it is written. Others, such as a package's name, are only words. */
export function mentionedFiles(text: string, folder: string): string[] {
  const paths = text.matchAll(MENTION).flatMap(({ groups }) => {
    return groups?.path ? [groups.path.replace(/[.,;:!?)，。]{1,3}$/, "")] : [];
  });
  return [...new Set(paths)].filter((path) => isFile(resolvePath(folder, path))).slice(0, MOST_MENTIONS);
}

const isFile = (path: string): boolean => attempt(() => statSync(path).isFile()) ?? false;
