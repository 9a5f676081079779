import type { PermissionOption, PermissionOptionKind } from "@agentclientprotocol/sdk";
import type { Answer, Ask, PermissionMode } from "@wavedeck/protocol";
import { judge } from "../../permissions/judge.ts";
import type { Verdict } from "../../permissions/types.ts";
import { ask, strictest } from "../../permissions/verdicts.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Turn } from "../engine.ts";
import type { HostedCall } from "./call.ts";

/** A view shows the agent's modes in place of ours, so ours count only where a program names one. */
export function imposedMode({ overrides }: Settings): PermissionMode | undefined {
  return overrides.permissionMode;
}

/** What our rules make of a call that the agent asks about. They allow only what it has described in full. */
export async function verdictOn(call: HostedCall, turn: Turn): Promise<Verdict> {
  const policy = { ...turn.policy(), mode: imposedMode(turn.settings) ?? "default" };
  const { accesses } = call;
  const judged = accesses.length > 0 ? accesses : [{ kind: "none" } as const];
  const verdict = strictest(await Promise.all(judged.map((access) => judge(call.tool.name, access, policy))));
  if (verdict.decision !== "allow" || policy.mode === "bypassPermissions") return verdict;
  // An agent that asks before it reads has a rule of its own, which ours must not loosen.
  const described = judged.every(({ kind }) => kind === "write" || (kind === "command" && call.isPlainCommand));
  if (described) return verdict;
  return policy.mode === "dontAsk" ? { decision: "deny", message: "Nobody is asked in dontAsk mode." } : ask("command");
}

export function askFor(
  call: HostedCall,
  { reason, path }: Extract<Verdict, { decision: "ask" }>,
  options: PermissionOption[],
  { id, agent, settings }: { id: string; agent: string; settings: Settings },
): Ask {
  const { secrets } = settings;
  const { plan, tool } = call;
  if (plan) return { type: "plan", id, agent, plan: secrets.mask(plan) };
  const [diff, ...moreDiffs] = call.diffs(secrets);
  const always = options.find(({ kind }) => kind === "allow_always");
  const described = diff || call.paths.length > 0 || Object.keys(tool.input).length === 0;
  return {
    type: "approval",
    id,
    agent,
    tool: secrets.mask(tool.name),
    reason,
    rules: always ? [always.name] : [],
    ...(tool.name === "Bash"
      ? { command: secrets.mask(String(tool.input.command)) }
      : { path: diff?.path ?? path ?? call.paths[0], diff, moreDiffs }),
    ...(tool.name !== "Bash" && !described && { preview: secrets.mask(JSON.stringify(tool.input, null, 2)) }),
  };
}

/** Undefined if the agent offers nothing that says the same, which it then hears as a cancellation. */
export function optionFor(answer: Answer, options: PermissionOption[]): PermissionOption | undefined {
  const ofKind = (wanted: PermissionOptionKind): PermissionOption | undefined =>
    options.find(({ kind }) => kind === wanted);
  if (answer.type === "refuse") return ofKind("reject_once");
  if (answer.type === "always") return ofKind("allow_always");
  const named = answer.type === "approvePlan" && options.find(({ optionId }) => optionId === answer.mode);
  return named || ofKind("allow_once");
}
