import type { Skill, Subagent } from "../../extensions/markdown/definitions.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Target } from "../../settings/types.ts";

/** The model that a file asks for. A family that the provider does not offer means the conversation's own. */
export function targetFor(
  { model = "inherit", source }: Skill | Subagent,
  current: Target,
  settings: Settings,
): Target {
  const { connections, env, trusted } = settings;
  const here = connections.find(({ id }) => id === current.provider);
  const alias = model.toLowerCase();
  if (alias === "inherit" || !here) return current;
  if (alias === "fastmodel" || alias === "haiku") return settings.fastTarget(current);
  if (alias === "visionmodel") return env.WAVE_VISION_MODEL ? settings.targetAt(here, env.WAVE_VISION_MODEL) : current;
  if (["sonnet", "opus", "fable"].includes(alias)) {
    const member = [current.model, ...here.models.map(({ id }) => id)].find((id) => id.toLowerCase().includes(alias));
    return member ? settings.targetAt(here, member) : current;
  }
  // An untrusted folder may name a model, but not thereby send the conversation to another provider.
  const candidates = source === "project" && !trusted ? [here] : [here, ...connections];
  return settings.targetAt(candidates.find(({ models }) => models.some(({ id }) => id === model)) ?? here, model);
}
