import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { findProgram } from "../system/programs.ts";
import { WSL_PREFIX } from "./address.ts";

/** Container tools keep distributions of their own, in which nobody works. */
const INTERNAL = /^(docker-desktop|rancher-desktop|podman-)/;

/** None where there is no WSL. Windows has `wsl.exe` even then, and it fails. */
export async function wslHosts(): Promise<string[]> {
  const program = findProgram("wsl.exe");
  if (!program) return [];
  const { WSL_UTF8: _, ...env } = process.env;
  const options = { env, encoding: "utf16le", timeout: 3000, windowsHide: true } as const;
  const { stdout } = await promisify(execFile)(program, ["--list", "--quiet"], options).catch(() => ({ stdout: "" }));
  return stdout
    .split("\n")
    .map((line) => line.trim())
    .filter((name) => /^\w[\w.-]*$/.test(name) && !INTERNAL.test(name))
    .map((name) => WSL_PREFIX + name);
}
