import { toProblem } from "@wavedeck/protocol";
import type { HookEvent } from "../extensions/hooks/events.ts";
import { fireHooks, type HookAnswer } from "../extensions/hooks/fire.ts";
import { judge } from "../permissions/judge.ts";
import type { Access, Policy, Verdict } from "../permissions/types.ts";
import { ALLOW, ask } from "../permissions/verdicts.ts";
import { resolvePath } from "../system/paths.ts";
import type { PreparedCall, Tool, ToolResult } from "../tools/tool.ts";
import type { Call } from "../transcripts/context.ts";
import type { Turn } from "./engine.ts";
import { hookNote } from "./hooks.ts";

/** The hooks around one call, and what they have said so far. */
export class CallHooks {
  /** Why the turn ends after this call. */
  halt?: string;
  /** To follow the result. */
  notes = "";

  constructor(
    private readonly turn: Turn,
    private readonly call: Call,
  ) {}

  /** Gives a refusal if a hook objects. */
  async before(
    event: "PreToolUse" | "PermissionRequest",
    tool: Tool,
    input: unknown,
  ): Promise<HookAnswer & { refusal?: ToolResult }> {
    const answer = await this.fire(event, tool, input);
    this.turn.signal.throwIfAborted();
    const reason = answer.block ?? answer.halt;
    if (!reason) return answer;
    return {
      ...answer,
      refusal: { outcome: "refused", text: `The user's ${event} hook refused this call: ${reason}` },
    };
  }

  async around(tool: Tool, input: unknown, run: PreparedCall["run"]): ReturnType<PreparedCall["run"]> {
    const began = Date.now();
    const result = await run().catch((error): ToolResult => {
      if (this.turn.signal.aborted) throw error;
      return { outcome: "failed", text: toProblem(error).message };
    });
    const { outcome = "done", detail } = result;
    if (outcome !== "done" && outcome !== "failed") return result;
    const success = outcome === "done";
    const content = this.turn.settings.secrets.mask(result.text);
    const error = success ? undefined : content;
    const shell = tool.name === "Bash" && {
      stdout: content,
      stderr: "",
      interrupted: false,
      exitCode: detail?.exitCode,
    };
    const tool_response = { success, content, error, filePath: this.absolute(input).file_path, ...shell };
    const duration_ms = Date.now() - began;
    await this.fire("PostToolUse", tool, input, { tool_response, duration_ms }, success ? undefined : "wave");
    if (!success) await this.fire("PostToolUseFailure", tool, input, { error, is_interrupt: false, duration_ms });
    return result;
  }

  private async fire(event: HookEvent, tool: Tool, input: unknown, more = {}, only?: "wave"): Promise<HookAnswer> {
    const { turn, call } = this;
    const fields = { tool_name: tool.name, tool_input: this.absolute(input), tool_use_id: call.block.id, ...more };
    const answer = await fireHooks(turn, event, fields, { access: (changed) => tool.access(changed, turn.cwd), only });
    const feedback = event.startsWith("Post") && answer.block ? [answer.block] : [];
    for (const text of [...feedback, ...answer.context]) this.notes += `\n\n<note>${hookNote(event, text)}</note>`;
    this.halt ??= answer.halt;
    return answer;
  }

  /** Hooks that guard files compare whole paths. */
  private absolute(input: unknown): { file_path?: unknown } {
    const fields = input as { file_path?: unknown };
    const path = fields.file_path;
    return typeof path === "string" ? { ...fields, file_path: resolvePath(this.turn.cwd, path) } : fields;
  }
}

/** A hook can add a question or spare one. It lifts no deny rule, no plan mode, and no question about what grants power. */
export async function judgeWithHooks(
  tool: string,
  access: Access,
  policy: Policy,
  permission: HookAnswer["permission"],
): Promise<Verdict> {
  const verdict = await judge(tool, access, policy);
  if (permission === "ask" && verdict.decision !== "deny") {
    if (policy.mode === "dontAsk")
      return {
        decision: "deny",
        message: "A hook wants the user to confirm this call, and in dontAsk mode nobody is asked.",
      };
    return verdict.decision === "ask" ? { ...verdict, rules: [] } : ask("hook");
  }
  if (permission !== "allow" || verdict.decision === "allow" || policy.mode === "plan") return verdict;
  const asking = await judge(tool, access, { ...policy, mode: "default" });
  if (asking.decision === "ask" && asking.reason === "protected") return verdict;
  const bypassing = await judge(tool, access, { ...policy, mode: "bypassPermissions" });
  return bypassing.decision === "allow" ? ALLOW : verdict;
}
