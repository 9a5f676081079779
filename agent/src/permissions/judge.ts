import { locate } from "../system/real-paths.ts";
import { FileJudge } from "./files.ts";
import { denyRules } from "./rules.ts";
import type { Access, Policy, Verdict } from "./types.ts";
import { ALLOW, deniedBy } from "./verdicts.ts";

const PLANNING = "Files cannot be changed in plan mode. Finish the plan, then call ExitPlanMode to have it approved.";
const NOT_ASKING =
  "This call needs the user's approval, and in dontAsk mode nobody is asked, so it was refused. Carry on with what is allowed, or tell the user what you need.";

export async function judge(tool: string, access: Access, policy: Policy): Promise<Verdict> {
  const name = tool.toLowerCase();
  const ban = denyRules(policy, name).find((rule) => !rule.pattern);
  if (ban) return deniedBy(ban, `The ${tool} tool`);

  const verdict = await judgeAccess(name, access, policy);
  if (verdict.decision !== "ask") return verdict;
  if (policy.mode === "dontAsk") return { decision: "deny", message: NOT_ASKING };
  // Bypassing skips every question but the one that a deny rule raises.
  return policy.mode === "bypassPermissions" && verdict.reason !== "mayReachDenied" ? ALLOW : verdict;
}

async function judgeAccess(tool: string, access: Access, policy: Policy): Promise<Verdict> {
  switch (access.kind) {
    case "none":
      return ALLOW;
    case "read":
      return new FileJudge(tool, policy).read(locate(policy.cwd, access.path));
    case "write":
      if (policy.mode === "plan") return { decision: "deny", message: PLANNING };
      return new FileJudge(tool, policy).write(locate(policy.cwd, access.path));
    case "fetch":
      return (await import("./web.ts")).judgeFetch(access.url, policy);
    case "mcp":
      return (await import("./mcp.ts")).judgeMcp(tool, access, policy);
    case "command": {
      const { judgeCommand } = await import("./shell/command.ts");
      return judgeCommand(access.command, policy);
    }
  }
}
