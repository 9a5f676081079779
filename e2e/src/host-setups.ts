import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { machine, type } from "node:os";
import { dirname, join } from "node:path";
import { builtAgent, type Sandbox } from "./harness.ts";
import type { Sshd } from "./sshd.ts";

export const platform = `${process.platform}-${process.arch}`;

const TOOLS = "sh bash uname tr mkdir mktemp rm sleep sed tail head tar gzip chmod mv ln".split(" ");

export const toolPath = (name: string): string =>
  execFileSync("/bin/sh", ["-c", `command -v ${name} || :`], { encoding: "utf8" }).trim();

/** Leaves the host as a first connect does, for the tests that are about something else. */
export function withWavedeck(sshd: Sshd, agent = builtAgent): void {
  const source = dirname(agent);
  const { build } = JSON.parse(readFileSync(join(source, "build.json"), "utf8"));
  const folder = join(sshd.home, ".wave/deck/remote/builds", `${build}-${type()}-${machine()}`);
  mkdirSync(folder, { recursive: true });
  symlinkSync(process.execPath, join(folder, "node"));
  linkBuild(source, folder);
}

/** Node would follow a link to a script, and so leave the folder. */
function linkBuild(source: string, folder: string): void {
  for (const name of readdirSync(source))
    (/\.js(on)?$/.test(name) ? copyFileSync : symlinkSync)(join(source, name), join(folder, name));
}

/** Leaves the host a PATH without npm, on which Node is too old. */
export function withOldNode(box: Sandbox, sshd: Sshd): void {
  const bin = sshd.path("bin");
  mkdirSync(bin);
  for (const name of TOOLS) symlinkSync(toolPath(name), join(bin, name));
  writeFileSync(join(bin, "node"), `#!/bin/sh\necho v18.19.0 ${platform} "$0"\n`, { mode: 0o755 });
  sshd.env.PATH = bin;
  box.write({ ".profile": `PATH='${bin}'\n` }, sshd.home);
}

/** Laid out like Node's own archive, and runs this process's Node. */
export function nodeArchive(box: Sandbox): { name: string; archive: Buffer } {
  const name = `node-${process.version}-${platform}`;
  mkdirSync(join(box.root, name, "bin"), { recursive: true });
  writeFileSync(join(box.root, name, "bin/node"), `#!/bin/sh\nexec '${process.execPath}' "$@"\n`, { mode: 0o755 });
  return { name, archive: execFileSync("tar", ["-czf", "-", name], { cwd: box.root }) };
}

/** Returns the path of a copy of the built agent that calls itself another release. */
export function anotherRelease(box: Sandbox, version: string): string {
  const folder = join(box.root, version);
  mkdirSync(folder);
  linkBuild(dirname(builtAgent), folder);
  const build: object = JSON.parse(readFileSync(join(folder, "build.json"), "utf8"));
  writeFileSync(join(folder, "build.json"), JSON.stringify({ ...build, version, build: `of-${version}` }));
  return join(folder, "wavedeck.js");
}
