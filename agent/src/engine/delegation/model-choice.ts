import type { Skill, Subagent } from "../../extensions/markdown/definitions.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Target } from "../../settings/types.ts";

const CLAUDE_MODEL = /^(?:claude-[\d.-]*)?(haiku|sonnet|opus|fable)/i;

/** The model that a file asks for. A family that the provider does not offer means the conversation's own. */
export function targetFor(
  { model = "inherit", source, dialect }: Skill | Subagent,
  current: Target,
  settings: Settings,
): Target {
  const { connections, env, trusted } = settings;
  const here = connections.find(({ id }) => id === current.provider);
  if (!here) return current;
  // An untrusted folder may name a model, but not thereby send the conversation to another provider.
  const candidates = source === "project" && !trusted ? [here] : [here, ...connections];
  const offering = candidates.find(({ models }) => models.some(({ id }) => id === model));
  if (offering) return settings.targetAt(offering, model);
  // Files for Claude Code name its models by id too, also retired ones, whichever provider is in use here.
  const family = dialect === "claude" && model !== current.model && CLAUDE_MODEL.exec(model)?.[1];
  const alias = (family || model).toLowerCase();
  if (alias === "inherit" || alias === "default") return current;
  if (alias === "fastmodel" || alias === "haiku") return settings.fastTarget(current);
  if (alias === "visionmodel") return env.WAVE_VISION_MODEL ? settings.targetAt(here, env.WAVE_VISION_MODEL) : current;
  if (["sonnet", "opus", "fable"].includes(alias)) {
    const member = [current.model, ...here.models.map(({ id }) => id)].find((id) => id.toLowerCase().includes(alias));
    return member ? settings.targetAt(here, member) : current;
  }
  return settings.targetAt(here, model);
}
