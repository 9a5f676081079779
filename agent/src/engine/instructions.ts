import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { ProblemError } from "@wavedeck/protocol";
import { judge } from "../permissions/judge.ts";
import type { Policy } from "../permissions/types.ts";
import { readText } from "../system/files.ts";
import { waveHome } from "../system/paths.ts";

const MOST_BYTES = 256 * 1024;

/** The user's own `AGENTS.md`, then the folder's `AGENTS.md` or else its `CLAUDE.md`, as sections of the prompt. */
export async function readInstructions(policy: Policy): Promise<string[]> {
  const sections = [section("The user's instructions", join(waveHome(), "AGENTS.md"))];
  const names = readdirSync(policy.cwd).sort();
  for (const wanted of ["agents.md", "claude.md"]) {
    const name = names.find((candidate) => candidate.toLowerCase() === wanted);
    if (!name) continue;
    const path = join(policy.cwd, name);
    // In a cloned repository the file may be a link to something private.
    const { decision } = await judge("Read", { kind: "read", path }, { ...policy, mode: "default" });
    const text = decision === "allow" && section(`The project's instructions (${name})`, path);
    if (text) return [...sections.filter(Boolean), text];
  }
  return sections.filter(Boolean);
}

function section(title: string, path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return "";
  if (stats.size > MOST_BYTES) {
    throw new ProblemError("tooLarge", `${path} has ${stats.size} bytes; instructions are limited to ${MOST_BYTES}.`);
  }
  const text = readText(path)?.replaceAll("\r\n", "\n").trim();
  return text ? `# ${title}\n${text}` : "";
}
