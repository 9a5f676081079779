import { domainPattern, hostOf } from "./domains.ts";
import { allowRules, denyRules, type Rule, ruleProblem } from "./rules.ts";
import type { Policy, Verdict } from "./types.ts";
import { ALLOW, ask, deniedBy } from "./verdicts.ts";

export function judgeFetch(url: string, policy: Policy): Verdict {
  const host = hostOf(url);
  const covers = ({ pattern }: Rule): boolean => !pattern || domainPattern(pattern)?.(host) === true;
  const denial = denyRules(policy, "webfetch").find(covers);
  if (denial) return deniedBy(denial, `The host ${host}`);
  if (allowRules(policy, "webfetch").some(covers)) return ALLOW;
  const rule = `WebFetch(domain:${host})`;
  // A star is valid in an address, and would make the rule cover other hosts.
  return ask("fetch", host.includes("*") || ruleProblem(rule) ? undefined : rule);
}
