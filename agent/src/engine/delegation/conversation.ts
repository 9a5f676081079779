import { dirname } from "node:path";
import type { Catalog } from "../../extensions/markdown/catalog.ts";
import type { Target } from "../../settings/types.ts";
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

/** What skills allow in it ends with it. The files that come with the user's own skills can be read unasked. */
export function openConversation(parts: Omit<Conversation, "grants">): Conversation {
  const { turn, catalog } = parts;
  const grants: Conversation["grants"] = [];
  const bundled = catalog.skills.flatMap(({ kind, source, path }) =>
    kind === "skill" && source !== "project" ? dirname(path) : [],
  );
  const policy: Turn["policy"] = () => {
    const { rules, readable, ...rest } = turn.policy();
    const allow = [...rules.allow, ...grants.flatMap((granted) => granted())];
    return { ...rest, rules: { ...rules, allow }, readable: [...readable, ...bundled] };
  };
  return { ...parts, grants, turn: amend(turn, { policy }) };
}
