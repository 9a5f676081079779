import { dirname } from "node:path";
import type { Catalog } from "../../extensions/markdown/catalog.ts";
import type { Skill, Subagent } from "../../extensions/markdown/definitions.ts";
import { waitsForTrust } from "../../extensions/markdown/grants.ts";
import { hooksAsPlugin } from "../../extensions/markdown/scoped-hooks.ts";
import { withVariables } from "../../extensions/markdown/template.ts";
import type { Target } from "../../settings/types.ts";
import { deckPath } from "../../system/paths.ts";
import { isWithin, realPath } from "../../system/real-paths.ts";
import type { Tool } from "../../tools/tool.ts";
import { stampNow } from "../../transcripts/entries.ts";
import type { Role, Turn } from "../engine.ts";
import { amend } from "./nested-turn.ts";

/** A conversation, as the skills and subagents that it uses need it. */
export interface Conversation {
  turn: Turn;
  target: Target;
  catalog: Catalog;
  /** The session's tools, without Agent and Skill. */
  tools: Tool[];
  /** Their rules and hooks apply for as long as they are trusted. */
  inUse: Set<Skill | Subagent>;
  converse(turn: Turn, target: Target, role: Role): Promise<void>;
}

/** What is used in it ends with it. The files of plugins and of the user's skills can be read unasked. */
export function openConversation(parts: Omit<Conversation, "inUse">): Conversation {
  const { turn, catalog } = parts;
  const inUse: Conversation["inUse"] = new Set();
  const trusted = (): (Skill | Subagent)[] => [...inUse].filter((each) => isTrusted(turn, each));
  const folders = [...catalog.skills, ...catalog.agents].flatMap(
    ({ kind, source, path, plugin }) => plugin?.root ?? (kind === "skill" && source === "user" ? dirname(path) : []),
  );
  const bundled = [...new Set(folders)].filter((folder) => !isWithin(realPath(folder), realPath(deckPath())));
  const amended = amend(turn, {
    policy() {
      const { rules, readable, ...rest } = turn.policy();
      const granted = trusted().flatMap((each) =>
        each.kind === "agent" ? [] : each.allowedTools.map((rule) => withVariables(rule, each, turn)),
      );
      return { ...rest, rules: { ...rules, allow: [...rules.allow, ...granted] }, readable: [...readable, ...bundled] };
    },
    get plugins() {
      return [...turn.plugins, ...trusted().map(hooksAsPlugin)];
    },
  });
  return { ...parts, inUse, turn: amended };
}

export const isTrusted = ({ settings, cwd }: Turn, definition: Skill | Subagent): boolean =>
  settings.trustsAll || !waitsForTrust(cwd, definition);

export async function beginUsing({ turn, inUse }: Conversation, definition: Skill | Subagent): Promise<void> {
  inUse.add(definition);
  if (isTrusted(turn, definition)) return;
  const message = `What ${definition.path} would allow or run is left out until you trust the folder as it is now, as with \`wavedeck trust\`.`;
  await turn.record({ type: "notice", ...stampNow(), problem: { code: "untrustedSkill", message } });
}
