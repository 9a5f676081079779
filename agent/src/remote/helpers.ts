import { execFile } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, mkdirSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { ProblemError } from "@wavedeck/protocol";
import { PRIVATE_FOLDER } from "../system/files.ts";
import { deckPath } from "../system/paths.ts";
import { findProgram, launchEnv } from "../system/programs.ts";
import { windowsShell } from "../terminal/launch.ts";
import { bundleFolder, readBuild } from "./layout.ts";

const FETCH_MS = 180_000;

/** The plugin holds every platform's ripgrep and terminal; the npm package holds one platform's. */
export function missingHelpers(platform: string): string[] {
  return Object.keys(readBuild().helpers).filter(
    (name) => name.endsWith(`-${platform}`) && !existsSync(join(bundleFolder, "node_modules", name)),
  );
}

/** Through this machine's npm, which knows the user's registry and proxy. Only the very bytes that we built with pass. */
export async function fetchHelper(name: string, signal: AbortSignal): Promise<Buffer> {
  const { version, integrity } = readBuild().helpers[name] ?? {};
  const folder = deckPath("cache", "helpers");
  const path = join(folder, `${name.slice(1).replace("/", "-")}-${version}.tgz`);
  const fail = (cause: string): ProblemError =>
    new ProblemError("hostSetup", `The host needs ${name}@${version}, which this machine could not fetch: ${cause}`);
  if (!existsSync(path)) {
    const npm = findProgram("npm");
    if (!npm) throw fail("there is no npm on the PATH.");
    mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
    const pack = ["pack", `${name}@${version}`, "--ignore-scripts", "--loglevel=error", "--fetch-retries=0"];
    const options = { cwd: folder, env: launchEnv(), signal, timeout: FETCH_MS, windowsHide: true };
    const [program, args] = process.platform === "win32" ? [windowsShell(), ["/d", "/c", "npm", ...pack]] : [npm, pack];
    await promisify(execFile)(program, args, options).catch(({ stderr, message }: Error & { stderr?: string }) => {
      throw fail((stderr || message).split("\n").slice(0, 3).join(" ").trim());
    });
  }
  const archive = await readFile(path);
  if (`sha512-${hash("sha512", archive, "base64")}` === integrity) return archive;
  await rm(path);
  throw fail("its checksum is not the one that Wavedeck was built with.");
}
