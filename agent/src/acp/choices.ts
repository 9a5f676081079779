import type { SessionConfigOption, SessionModeState } from "@agentclientprotocol/sdk";
import {
  Mode,
  type ModelRef,
  type PermissionMode,
  ProblemError,
  permissionModes,
  type SessionState,
} from "@wavedeck/protocol";
import type { Choices } from "../sessions/session.ts";
import type { Settings } from "../settings/settings.ts";
import { validate } from "../system/validate.ts";

const modes: Record<PermissionMode, { name: string; description: string }> = {
  default: { name: "Ask first", description: "Asks before edits and commands" },
  acceptEdits: { name: "Accept edits", description: "Edits files unasked, and asks before commands" },
  plan: { name: "Plan", description: "Changes nothing until you approve a plan" },
  dontAsk: { name: "Don’t ask", description: "Refuses whatever your rules do not allow" },
  bypassPermissions: { name: "Bypass permissions", description: "Runs everything but what your rules deny" },
};

const nameOf = ({ provider, model }: ModelRef): string => `${encodeURIComponent(provider)}/${model}`;

export function modeState({ mode }: SessionState): SessionModeState {
  return { currentModeId: mode, availableModes: permissionModes.map((id) => ({ id, ...modes[id] })) };
}

export function configOptions({ mode, model }: SessionState, { connections }: Settings): SessionConfigOption[] {
  const select = (id: string, name: string) => ({ type: "select", id, category: id, name }) as const;
  const options = permissionModes.map((value) => ({ value, ...modes[value] }));
  const ofMode = { ...select("mode", "Mode"), currentValue: mode, options };
  if (!model) return [ofMode];
  const known = connections.flatMap(({ id: provider, models }) => models.map(({ id }) => ({ provider, model: id })));
  const choices = new Map(
    [model, ...known].map((ref) => [nameOf(ref), { value: nameOf(ref), name: ref.model, description: ref.provider }]),
  );
  return [ofMode, { ...select("model", "Model"), currentValue: nameOf(model), options: [...choices.values()] }];
}

export function choicesFor(id: string, value: string | boolean): Choices {
  if (id === "mode") return { mode: validate(Mode, value, "Invalid mode") };
  const [, provider, model] = /^([^/]+)\/(.+)$/.exec(String(value)) ?? [];
  if (id === "model" && provider && model) return { model: { provider: decodeURIComponent(provider), model } };
  throw new ProblemError("invalid", `There is no option "${id}" with the value "${value}".`);
}
