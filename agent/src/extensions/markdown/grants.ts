import { type Grant, unaccepted } from "../../settings/trust.ts";
import { loadCatalog } from "./catalog.ts";
import type { Definition } from "./definitions.ts";

/** What a project's file would allow. A skill's commands are part of it, since its rules let them run unasked. */
function grantsOf(definition: Definition): Grant[] {
  if (definition.source !== "project" || definition.kind === "rule") return [];
  const { name } = definition;
  if (definition.kind === "agent") {
    return definition.mode === "acceptEdits" ? [{ key: `agents.${name}`, value: "acceptEdits", layer: "project" }] : [];
  }
  if (definition.allowedTools.length === 0) return [];
  const commands = definition.commands.map((command) => `$ ${command}`);
  return [
    { key: `skills.${name}`, value: [definition.allowedTools.join(", "), ...commands].join("\n"), layer: "project" },
  ];
}

export async function folderGrants(cwd: string): Promise<Grant[]> {
  const { skills, agents } = await loadCatalog(cwd);
  return [...skills, ...agents].flatMap(grantsOf);
}

export function waitsForTrust(cwd: string, definition: Definition): boolean {
  return unaccepted(cwd, grantsOf(definition)).length > 0;
}
