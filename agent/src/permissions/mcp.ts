import { parseRule, type Rule } from "./rules.ts";
import type { Access, Policy, Verdict } from "./types.ts";
import { ALLOW, ask, deniedBy } from "./verdicts.ts";
import { fitsStars } from "./wildcards.ts";

/** Whether a deny rule leaves a server no tool, whichever it may have. */
export function shutsServer(rule: string, name: string): boolean {
  const [{ tool }, server] = [parseRule(rule), `mcp__${name.toLowerCase()}`];
  return (
    tool.startsWith("mcp__") && (fitsStars(tool, server) || (tool.endsWith("*") && fitsStars(tool, `${server}__`)))
  );
}

/** A rule names a whole server, a tool, or tools by a pattern. A name that had to be shortened goes by both forms. */
export function judgeMcp(offered: string, access: Extract<Access, { kind: "mcp" }>, policy: Policy): Verdict {
  const server = `mcp__${access.server}`;
  const full = `${server}__${access.tool}`;
  const covers = ({ tool }: Rule): boolean =>
    tool.startsWith("mcp__") && [server, full, offered].some((name) => fitsStars(tool, name.toLowerCase()));
  const denial = policy.rules.deny.map(parseRule).find(covers);
  if (denial) return deniedBy(denial, `The ${full} tool`);
  if (policy.mode === "plan" && !access.readOnly) return ask("mcp");
  return policy.rules.allow.map(parseRule).some((rule) => !rule.problem && covers(rule)) ? ALLOW : ask("mcp", full);
}
