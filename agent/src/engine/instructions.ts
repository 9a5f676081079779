import { readdirSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { ProblemError } from "@wavedeck/protocol";
import { foldersFromTop } from "../extensions/markdown/places.ts";
import { judge } from "../permissions/judge.ts";
import type { Policy } from "../permissions/types.ts";
import { readText } from "../system/files.ts";
import { userInstructionsPath } from "../system/paths.ts";

const MOST_BYTES = 256 * 1024;

/** The user's own `AGENTS.md`, then that of each folder from the repository's top down to the session's. */
export async function readInstructions(policy: Policy): Promise<string[]> {
  const folders = foldersFromTop(policy.cwd);
  const additionalDirectories = [...policy.rules.additionalDirectories, ...folders];
  const inRepository: Policy = { ...policy, mode: "default", rules: { ...policy.rules, additionalDirectories } };
  const sections = await Promise.all(folders.map((folder) => folderSection(folder, inRepository)));
  return [section("The user's instructions", userInstructionsPath()), ...sections].filter(Boolean);
}

async function folderSection(folder: string, policy: Policy): Promise<string> {
  const names = readdirSync(folder).sort();
  for (const wanted of ["agents.md", "claude.md"]) {
    const name = names.find((candidate) => candidate.toLowerCase() === wanted);
    if (!name) continue;
    const path = join(folder, name);
    // In a cloned repository the file may be a link to something private.
    const { decision } = await judge("Read", { kind: "read", path }, policy);
    const text = decision === "allow" && section(`The project's instructions (${relative(policy.cwd, path)})`, path);
    if (text) return text;
  }
  return "";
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
