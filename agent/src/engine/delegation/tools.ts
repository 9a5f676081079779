import * as z from "zod/mini";
import { named } from "../../extensions/markdown/catalog.ts";
import type { Skill, Subagent } from "../../extensions/markdown/definitions.ts";
import { denyRules, type Rule } from "../../permissions/rules.ts";
import { deniedBy } from "../../permissions/verdicts.ts";
import { fitsStars } from "../../permissions/wildcards.ts";
import { text } from "../../tools/fields.ts";
import type { Tool, ToolResult } from "../../tools/tool.ts";
import type { Turn } from "../engine.ts";
import type { Conversation } from "./conversation.ts";

/** What the descriptions in one tool's list may take together. */
const LIST_CHARACTERS = 16_000;

/** Runs a subagent or a skill under the row with this id. */
type Use<T> = (definition: T, input: string, rowId: string) => Promise<ToolResult>;

const AgentInput = z.object({
  description: z.optional(text("A short title")),
  prompt: z.string(),
  subagent_type: z.optional(z.string()),
});

export function agentTool({ catalog, turn }: Conversation, use: Use<Subagent>): Tool<z.infer<typeof AgentInput>> {
  return {
    name: "Agent",
    description:
      "Hands a wide search or a separate task to a subagent, which sees only your prompt, and returns its report. " +
      `Calls in one reply run in parallel. Types:\n${listOf(catalog.agents, turn)}`,
    schema: AgentInput,
    concurrent: true,
    access: () => ({ kind: "none" }),
    prepare: ({ prompt, subagent_type: type }, { callId }) => ({
      run: async () => {
        if (!prompt.trim()) throw new Error("The prompt is empty.");
        return use(pick(catalog.agents, type || "general-purpose", "subagent"), prompt, callId);
      },
    }),
  };
}

const SkillInput = z.object({ skill: z.string(), args: z.optional(z.string()) });

/** None while there is no skill for the model. One with `paths` is announced later, with the first such file. */
export function skillTools({ catalog, turn }: Conversation, use: Use<Skill>): Tool<z.infer<typeof SkillInput>>[] {
  const skills = catalog.skills.filter(({ forModel }) => forModel);
  if (skills.length === 0) return [];
  const standing = skills.filter(({ paths }) => paths.length === 0);
  return [
    {
      name: "Skill",
      description: `Loads a skill's instructions. Call it first when a task matches one:\n${listOf(standing, turn)}`,
      schema: SkillInput,
      access: () => ({ kind: "none" }),
      prepare: ({ skill: name, args = "" }, { callId }) => ({
        run: async () => {
          const skill = pick(skills, name.replace(/^\//, ""), "skill");
          return denial(turn, skill) ?? use(skill, args.trim(), callId);
        },
      }),
    },
  ];
}

export function usableSkills({ catalog, turn }: Conversation): Skill[] {
  const rules = catalog.skills.length > 0 ? denyRules(turn.policy(), "skill") : [];
  return catalog.skills.filter(({ forModel, name }) => forModel && !ruleAgainst(name, rules));
}

export function pick<T extends Skill | Subagent>(all: T[], name: string, noun: string): T {
  const found = named(all, name);
  if (found) return found;
  throw new Error(`There is no ${noun} named ${name}. There are: ${all.map((each) => each.name).join(", ")}.`);
}

/** The answer to a call that a rule such as `Agent(Explore)` or `Skill(deploy *)` forbids. */
export function denial(turn: Turn, { kind, name }: Skill | Subagent): ToolResult | undefined {
  const rule = ruleAgainst(name, denyRules(turn.policy(), ...(kind === "agent" ? ["agent", "task"] : ["skill"])));
  return rule && { outcome: "refused", text: deniedBy(rule, name).message };
}

const ruleAgainst = (name: string, rules: Rule[]): Rule | undefined =>
  rules.find(({ pattern = "*" }) =>
    [pattern, pattern.replace(/[ :]\*$/, "")].some((form) => fitsStars(form.toLowerCase(), name.toLowerCase())),
  );

/** Where the descriptions are too many, each is cut to its share. */
function listOf(all: (Skill | Subagent)[], { settings }: Turn): string {
  const total = all.reduce((sum, { description }) => sum + description.length, 0);
  const share = total > LIST_CHARACTERS ? Math.floor(LIST_CHARACTERS / all.length) : undefined;
  return all
    .map(({ name, description }) => `${name}: ${settings.secrets.mask(description).slice(0, share)}`)
    .join("\n");
}
