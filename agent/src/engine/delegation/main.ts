import { ProblemError } from "@wavedeck/protocol";
import { named } from "../../extensions/markdown/catalog.ts";
import { slashCommand } from "../../extensions/markdown/slash.ts";
import type { Policy } from "../../permissions/types.ts";
import type { Target } from "../../settings/types.ts";
import type { Role } from "../engine.ts";
import { fileNotes } from "../file-notes.ts";
import { systemPrompt } from "../prompt.ts";
import { memoryPrompt } from "../recall.ts";
import type { Conversation } from "./conversation.ts";
import { targetFor } from "./model-choice.ts";
import { agentTool, skillTools, usableSkills } from "./tools.ts";

/** The role of the conversation that the user takes part in. */
export async function mainRole(conversation: Conversation, policy: Policy): Promise<Role> {
  const { turn, catalog } = conversation;
  const tools = [
    ...conversation.tools,
    agentTool(conversation, async (...call) => (await import("./subagent.ts")).runSubagent(conversation, ...call)),
    ...skillTools(conversation, async (...call) => (await import("./skill.ts")).useSkill(conversation, ...call)),
  ];
  return {
    system: (await systemPrompt(turn, policy, catalog.rules)) + memoryPrompt(policy),
    tools,
    notes: fileNotes(turn, catalog.rules, usableSkills(conversation)),
  };
}

/** Runs the command or skill that the user's message names, if any. Gives the model that is to answer. */
export async function followSlashCommand(conversation: Conversation): Promise<Target> {
  const { turn, catalog, target } = conversation;
  const typed = slashCommand(turn.context.entries.findLast((entry) => entry.type === "user")?.prompt.text ?? "");
  if (!typed) return target;
  const skill = named(catalog.skills, typed.name);
  if (!skill) {
    const broken = named(
      catalog.malformed.filter(({ kind }) => kind === "command" || kind === "skill"),
      typed.name,
    );
    if (broken) throw new ProblemError("commandFailed", `${broken.path}: ${broken.problem}`);
    return target;
  }
  if (!skill.forUser) throw new ProblemError("commandFailed", `${skill.path} says user-invocable: false.`);
  await (await import("./skill.ts")).invoke(conversation, skill, typed.args);
  return skill.fork ? target : targetFor(skill, target, turn.settings);
}
