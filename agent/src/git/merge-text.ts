import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../system/folder.ts";
import { plumbing } from "./git.ts";

/** Makes in `ours` the change that leads from `base` to `theirs`. Where the two clash, theirs wins, and it says so. */
export async function mergeText(
  ours: Buffer,
  base: Buffer,
  theirs: Buffer,
): Promise<{ bytes: Buffer; conflict: boolean }> {
  using folder = scratchFolder("merge");
  try {
    const sides = Object.entries({ ours, base, theirs });
    for (const [name, bytes] of sides) writeFileSync(join(folder.path, name), bytes);
    const merge = (...options: string[]): ReturnType<typeof plumbing> =>
      // The exit code counts the conflicts, up to 127.
      plumbing(folder.path, ["merge-file", "--stdout", ...options, ...sides.map(([name]) => name)], {
        accept: (code) => code < 128,
      });
    const { output, code } = await merge();
    return { bytes: code === 0 ? output : (await merge("--theirs")).output, conflict: code > 0 };
  } catch {
    // Binary files do not merge, and nor does anything without git.
    return { bytes: theirs, conflict: true };
  }
}
