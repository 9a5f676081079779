import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { cache, shell } from "./jetbrains-tools.mjs";
import { root } from "./npm.mjs";

/**
 * Copies the built agent to where Gradle packs it from. npm installs only this machine's native code, so all are added.
 * @returns {void}
 */
export function stageAgent() {
  const staged = join(root, "jetbrains-plugin/build/agent");
  rmSync(staged, { recursive: true, force: true });
  cpSync(join(root, "dist"), staged, { recursive: true });

  const { helpers } = JSON.parse(readFileSync(join(staged, "build.json"), "utf8"));
  for (const [name, { version, integrity }] of Object.entries(helpers)) {
    const archive = join(cache, `${name.slice(1).replace("/", "-")}-${version}.tgz`);
    const pack = ["pack", `${name}@${version}`, "--cache=npm", "--loglevel=error"];
    if (!existsSync(archive)) execFileSync("npm", pack, { cwd: cache, shell });
    if (`sha512-${createHash("sha512").update(readFileSync(archive)).digest("base64")}` !== integrity)
      throw new Error(`${archive} does not match package-lock.json. Delete it and try again.`);
    const folder = join(staged, "node_modules", name);
    mkdirSync(folder, { recursive: true });
    // Git's tar on Windows takes a drive letter for a host.
    execFileSync("tar", ["-xzf", relative(folder, archive), "--strip-components=1"], { cwd: folder });
  }
}
