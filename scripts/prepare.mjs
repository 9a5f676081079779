// Builds the package for `npm pack`, and for `npm install` from a git URL.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { npm, root } from "./npm.mjs";

const { npm_config_global, npm_config_global_prefix = "", _PACOTE_NO_PREPARE_ } = process.env;

if (!existsSync(join(root, "node_modules/rolldown"))) await import("./install.mjs");
npm("run", "build");

// For a repository with workspaces, a global install first links the package to its temporary clone, then unpacks
// through that link, then deletes the clone. A real folder in the link's place makes it unpack where it should.
if (npm_config_global === "true" && basename(root).startsWith("git-clone") && !_PACOTE_NO_PREPARE_) {
  const entry = join(npm_config_global_prefix, process.platform === "win32" ? "" : "lib", "node_modules/wavedeck");
  if (lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(entry) === realpathSync(root)) {
    unlinkSync(entry);
    mkdirSync(entry);
  }
}
