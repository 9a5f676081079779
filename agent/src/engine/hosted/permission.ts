import type { PermissionOption, PermissionOptionKind } from "@agentclientprotocol/sdk";
import type { Answer, Ask, PermissionMode, Question } from "@wavedeck/protocol";
import { judge } from "../../permissions/judge.ts";
import type { Verdict } from "../../permissions/types.ts";
import { ask, strictest } from "../../permissions/verdicts.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Secrets } from "../../system/secrets.ts";
import { blockId } from "../../transcripts/entries.ts";
import type { Turn } from "../engine.ts";
import type { HostedCall } from "./call.ts";

/** A view shows the agent's modes in place of ours, so ours count only where a program names one. */
export function imposedMode({ overrides }: Settings): PermissionMode | undefined {
  return overrides.permissionMode;
}

interface Occasion {
  turn: Turn;
  /** Its name. */
  agent: string;
  signal: AbortSignal;
}

/** Answers an agent's request by our rules, or else by asking the user. */
export async function decide(call: HostedCall, options: PermissionOption[], occasion: Occasion): Promise<Answer> {
  const { turn, agent, signal } = occasion;
  const { secrets } = turn.settings;
  const from = { id: blockId(call.entryId, 0), agent };
  let verdict = await verdictOn(call, turn);
  const question = verdict.decision !== "deny" && questionIn(call, options, secrets);
  const request: Ask | false = question
    ? { type: "question", ...from, questions: [question] }
    : verdict.decision === "ask" && { ...approvalOf(call, verdict, options, secrets), ...from };
  let answer: Answer = { type: "once" };
  if (request) {
    answer = await turn.ask(request, undefined, signal);
    // The user may have added a deny rule while the question stood.
    verdict = await verdictOn(call, turn);
  }
  return verdict.decision === "deny" ? { type: "refuse", reason: verdict.message } : answer;
}

/** What our rules make of a call that the agent asks about. They allow only what it has described in full. */
async function verdictOn(call: HostedCall, turn: Turn): Promise<Verdict> {
  const policy = { ...turn.policy(), mode: imposedMode(turn.settings) ?? "default" };
  const { accesses } = call;
  const judged = accesses.length > 0 ? accesses : [{ kind: "none" } as const];
  const verdict = strictest(await Promise.all(judged.map((access) => judge(call.tool.name, access, policy))));
  if (verdict.decision !== "allow" || policy.mode === "bypassPermissions") return verdict;
  // An agent that asks before it reads has a rule of its own, which ours must not loosen.
  const described = judged.every(
    ({ kind }) => kind === "write" || kind === "fetch" || (kind === "command" && call.statesCommand),
  );
  if (described) return verdict;
  return policy.mode === "dontAsk" ? { decision: "deny", message: "Nobody is asked in dontAsk mode." } : ask("command");
}

/** Several ways to say yes to a call that touches nothing are the answers to a question. */
function questionIn(call: HostedCall, options: PermissionOption[], secrets: Secrets): Question | undefined {
  const answers = options.filter(({ kind }) => kind === "allow_once");
  if (answers.length < 2 || call.plan || call.accesses.length > 0) return undefined;
  return { question: secrets.mask(call.title), options: answers.map(({ name }) => ({ label: secrets.mask(name) })) };
}

type Unsigned<Type extends Ask["type"]> = Omit<Extract<Ask, { type: Type }>, "id">;

function approvalOf(
  call: HostedCall,
  { reason, path }: Extract<Verdict, { decision: "ask" }>,
  options: PermissionOption[],
  secrets: Secrets,
): Unsigned<"plan"> | Unsigned<"approval"> {
  const { plan, tool } = call;
  if (plan) return { type: "plan", plan: secrets.mask(plan) };
  const rules = options.filter(({ kind }) => kind === "allow_always").map(({ name }) => secrets.mask(name));
  const approval = { type: "approval", tool: secrets.mask(tool.name), reason, rules: rules.slice(0, 1) } as const;
  if (tool.name === "Bash") return { ...approval, command: secrets.mask(String(tool.input.command)) };
  if (reason === "fetch") return { ...approval, preview: secrets.mask(String(tool.input.url)) };
  const [diff, ...moreDiffs] = call.diffs(secrets);
  const saysMore = !diff && Object.keys(tool.input).some((name) => name !== "file_path");
  const preview = saysMore ? secrets.mask(JSON.stringify(tool.input, null, 2)) : undefined;
  return { ...approval, path: diff?.path ?? path ?? call.paths[0], diff, moreDiffs, preview };
}

/** Undefined if the agent offers nothing that says the same, which it then hears as a cancellation. */
export function optionFor(answer: Answer, options: PermissionOption[]): PermissionOption | undefined {
  const ofKind = (wanted: PermissionOptionKind): PermissionOption | undefined =>
    options.find(({ kind }) => kind === wanted);
  if (answer.type === "refuse") return ofKind("reject_once");
  if (answer.type === "always") return ofKind("allow_always");
  if (answer.type === "answers") return options.find(({ name }) => name === answer.answers[0]);
  const named = answer.type === "approvePlan" && options.find(({ optionId }) => optionId === answer.mode);
  return named || ofKind("allow_once");
}
