import type { ApprovalReason } from "@wavedeck/protocol";
import type { Rule } from "./rules.ts";
import type { Verdict } from "./types.ts";

export const ALLOW: Verdict = { decision: "allow" };

/** What the user most needs to know comes first. */
const GRAVITY: ApprovalReason[] = ["mayReachDenied", "protected", "unparsed", "outside", "command", "edit"];

/** `rule` would settle the question for good. */
export function ask(reason: ApprovalReason, rule?: string, path?: string): Verdict {
  return { decision: "ask", reason, rules: rule ? [rule] : [], ...(path && { path }) };
}

export function deniedBy(rule: Rule, subject: string): Extract<Verdict, { decision: "deny" }> {
  const why = rule.problem ? `, which covers the whole tool because it cannot be understood (${rule.problem})` : "";
  return {
    decision: "deny",
    message: `${subject} is blocked by the deny rule ${rule.text}${why}. Do not look for a way around it; if the task needs it, tell the user.`,
  };
}

/** The verdict on a whole, from those on its parts. "Always" is on offer only if it would settle every part. */
export function strictest(verdicts: Verdict[]): Verdict {
  const denial = verdicts.find((verdict) => verdict.decision === "deny");
  if (denial) return denial;
  const asks = verdicts.filter((verdict) => verdict.decision === "ask");
  const [gravest] = asks.toSorted((a, b) => GRAVITY.indexOf(a.reason) - GRAVITY.indexOf(b.reason));
  if (!gravest) return ALLOW;
  const rules = asks.every((one) => one.rules.length > 0) ? asks.flatMap((one) => one.rules) : [];
  return { ...gravest, rules: [...new Set(rules)] };
}
