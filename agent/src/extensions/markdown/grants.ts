import { installedAgentFiles } from "../../settings/agent-files.ts";
import { Settings } from "../../settings/settings.ts";
import { type Grant, unaccepted } from "../../settings/trust.ts";
import { loadCatalog } from "./catalog.ts";
import type { Definition } from "./definitions.ts";

/** What a project's file would allow. A skill's commands are part of it, since its rules let them run unasked. */
function grantsOf(definition: Definition): Grant[] {
  if (definition.source !== "project" || definition.kind === "rule") return [];
  const lines = Object.entries(definition.hooks).map(([event, groups]) => `${event}: ${JSON.stringify(groups)}`);
  if (definition.kind === "agent") {
    if (definition.mode === "acceptEdits") lines.push("acceptEdits");
  } else if (definition.allowedTools.length > 0) {
    lines.push(definition.allowedTools.join(", "), ...definition.commands.map((command) => `$ ${command}`));
  }
  const key = `${definition.kind === "agent" ? "subagents" : "skills"}.${definition.name}`;
  return lines.length > 0 ? [{ key, value: lines.join("\n"), layer: "project" }] : [];
}

/** All that waits for trust and is in no settings file of ours. */
export async function folderGrants(cwd: string): Promise<Grant[]> {
  const { skills, agents } = await loadCatalog(cwd);
  return [...[...skills, ...agents].flatMap(grantsOf), ...installedAgentFiles(new Settings(cwd), cwd)];
}

export function waitsForTrust(cwd: string, definition: Definition): boolean {
  return unaccepted(cwd, grantsOf(definition)).length > 0;
}
