import { dirname } from "node:path";
import type { Catalog } from "../../extensions/markdown/catalog.ts";
import { isWithin, realPath } from "../../permissions/paths.ts";
import type { Target } from "../../settings/types.ts";
import { deckPath } from "../../system/paths.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Role, Turn } from "../engine.ts";
import { amend } from "./nested-turn.ts";

/** A conversation, as the skills and subagents that it uses need it. */
export interface Conversation {
  turn: Turn;
  target: Target;
  catalog: Catalog;
  /** The session's tools, without Agent and Skill. */
  tools: Tool[];
  /** For each skill in use, the rules that it allows at this moment. */
  grants: (() => string[])[];
  converse(turn: Turn, target: Target, role: Role): Promise<void>;
}

/** What skills allow in it ends with it. The files of plugins and of the user's skills can be read unasked. */
export function openConversation(parts: Omit<Conversation, "grants">): Conversation {
  const { turn, catalog } = parts;
  const grants: Conversation["grants"] = [];
  const ownSkills = catalog.skills.filter(({ kind, source }) => kind === "skill" && source === "user");
  const bundled = [...ownSkills.map(({ path }) => dirname(path)), ...turn.plugins.map(({ root }) => root)].filter(
    (folder) => !isWithin(realPath(folder), realPath(deckPath())),
  );
  const policy: Turn["policy"] = () => {
    const { rules, readable, ...rest } = turn.policy();
    const allow = [...rules.allow, ...grants.flatMap((granted) => granted())];
    return { ...rest, rules: { ...rules, allow }, readable: [...readable, ...bundled] };
  };
  return { ...parts, grants, turn: amend(turn, { policy }) };
}
