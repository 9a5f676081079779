import { Script } from "node:vm";
import picomatch from "picomatch";
import { judge } from "../../permissions/judge.ts";
import { parseRule } from "../../permissions/rules.ts";
import type { Access, Policy } from "../../permissions/types.ts";
import type { Dialect } from "../../settings/interpret.ts";

const NAMES = /^[\w\s,|-]*$/;
/** No tool's name holds these, so in one of Wave's globs they can only be meant as a regular expression. */
const REGULAR = /[.^$+\\(]/;
const MOST_MS = 1000;

/** Only a script can be given a time limit, and a pattern that backtracks would freeze every session. */
const search = new Script("new RegExp(matcher, flags).test(name)");

const isRegular = (matcher: string, dialect: Dialect): boolean =>
  dialect === "claude" ? !NAMES.test(matcher) : REGULAR.test(matcher);

export function isValidMatcher(matcher: string, dialect: Dialect): boolean {
  try {
    return !isRegular(matcher, dialect) || Boolean(new RegExp(matcher));
  } catch {
    return false;
  }
}

export function fitsMatcher(matcher: string, dialect: Dialect, subject: string): boolean {
  if (!matcher) return true;
  const names = subject === "Agent" ? [subject, "Task"] : [subject];
  if (isRegular(matcher, dialect)) {
    const flags = dialect === "wave" ? "i" : "";
    try {
      return names.some((name) => search.runInNewContext({ matcher, flags, name }, { timeout: MOST_MS }));
    } catch {
      // The hook may be a guard, so in doubt it runs.
      return true;
    }
  }
  const listed = matcher.split(NAMES.test(matcher) ? /[|,]/ : "|").flatMap((part) => part.trim() || []);
  return names.some((name) =>
    dialect === "claude" ? listed.includes(name) : picomatch.isMatch(name, listed, { nocase: true }),
  );
}

/** A hook's `if` is a permission rule, and fits the calls that it would, or might, deny. */
export async function fitsCondition(rule: string, tool: string, access?: Access, policy?: Policy): Promise<boolean> {
  if (!access || !policy) return true;
  const named = parseRule(rule).tool;
  if (access.kind === "command" ? named !== "bash" : named === "read" && tool !== "Read") return false;
  const rules = { ...policy.rules, allow: [], deny: [rule] };
  const verdict = await judge(tool, access, { ...policy, worktree: undefined, mode: "bypassPermissions", rules });
  return verdict.decision !== "allow";
}
