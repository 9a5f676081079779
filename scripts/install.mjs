// Installs the dependencies if they are missing or older than the lockfile, so that each command works on a fresh clone.
import { statSync } from "node:fs";
import { join } from "node:path";
import { npm, root } from "./npm.mjs";

/** @type {(file: string) => number} */
const changedAt = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (
  !changedAt("node_modules/rolldown") ||
  changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")
) {
  npm("ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund");
}
