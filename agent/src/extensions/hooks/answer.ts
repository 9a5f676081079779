import { type ItemOf, toProblem } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { validate } from "../../system/validate.ts";
import type { Hook } from "./catalogue.ts";
import { type HookEvent, traitsOf } from "./events.ts";
import type { HookAnswer } from "./fire.ts";
import type { Exit } from "./process.ts";

const text = z.nullish(z.string());
const Input = z.nullish(z.record(z.string(), z.unknown()));
const Context = { additionalContext: text, initialUserMessage: text };

const Output = z.object({
  continue: z.nullish(z.boolean()),
  stopReason: text,
  systemMessage: text,
  suppressOutput: z.nullish(z.boolean()),
  decision: text,
  reason: text,
  ...Context,
  hookSpecificOutput: z.nullish(
    z.object({
      ...Context,
      permissionDecision: z.nullish(z.enum(["allow", "deny", "ask", "defer"])),
      permissionDecisionReason: text,
      updatedInput: Input,
      worktreePath: text,
      decision: z.nullish(
        z.object({
          behavior: z.enum(["allow", "deny"]),
          updatedInput: Input,
          message: text,
          interrupt: z.nullish(z.boolean()),
        }),
      ),
    }),
  ),
});
type Output = z.infer<typeof Output>;

const NO_REASON = "It gave no reason.";

/** What one hook answered, and what the user is shown of that. */
export interface Reading extends HookAnswer {
  report?: Pick<ItemOf<"hook">, "outcome" | "text">;
}

export function readExit(event: HookEvent, hook: Hook, { code, cut, stdout, stderr }: Exit): Reading {
  const { blocks, speaks } = traitsOf(event);
  const mayBlock = blocks && !(event === "PreCompact" && hook.dialect === "wave");
  function failure(cause: string, outcome: "failed" | "timedOut" = "failed"): Reading {
    const text = `${cause}\n${stderr.trim()}`.trim();
    const block = mayBlock && hook.handler.onFailure === "block" ? `The hook failed. ${text}` : undefined;
    return { context: [], block, report: { outcome, text } };
  }

  if (cut) return cut.outcome === "stopped" ? { context: [] } : failure(cut.text, cut.outcome);
  if (code === 2 && mayBlock) return objection({ context: [] }, stderr.trim() || stdout.trim());
  if (code !== 0) return failure(code === undefined ? "A signal ended it." : `It exited with code ${code}.`);
  const json = outputIn(stdout);
  if (!json) {
    if (/^\s*\{/.test(stdout) && /"(hookSpecificOutput|decision)"/.test(stdout))
      return failure("Its answer is not valid JSON.");
    return { context: speaks && stdout.trim() ? [stdout.trim()] : [] };
  }
  try {
    return readOutput(validate(Output, json, "Its answer cannot be read"), event, Boolean(mayBlock));
  } catch (error) {
    return failure(toProblem(error).message);
  }
}

/** JSON with none of the known fields is just text. */
function outputIn(stdout: string): object | undefined {
  try {
    const json = JSON.parse(stdout);
    return Object.keys(json).every((key) => !(key in Output.shape)) && !/^\s*\{\s*\}/.test(stdout) ? undefined : json;
  } catch {
    return undefined;
  }
}

function readOutput(output: Output, event: HookEvent, mayBlock: boolean): Reading {
  const own = output.hookSpecificOutput ?? {};
  const approves = event === "PreToolUse" && output.decision === "approve" ? "allow" : undefined;
  const permission = own.permissionDecision ?? own.decision?.behavior ?? approves;
  const reason = own.permissionDecisionReason ?? own.decision?.message ?? output.reason;
  const halts = output.continue === false || (permission === "deny" && own.decision?.interrupt);
  const said = [output.systemMessage, permission === "ask" && reason].filter(Boolean).join("\n");
  const reading: Reading = {
    context: [
      own.additionalContext ?? output.additionalContext,
      own.initialUserMessage ?? output.initialUserMessage,
      own.worktreePath,
    ].flatMap((part) => part?.trim() || []),
    halt: halts ? output.stopReason || reason || NO_REASON : undefined,
    permission: permission === "allow" || permission === "ask" ? permission : undefined,
    input: own.updatedInput ?? own.decision?.updatedInput ?? undefined,
    report: said ? { outcome: "said", text: said } : undefined,
  };
  const objects = permission === "deny" || output.decision === "block" || output.decision === "deny";
  return objects && mayBlock ? objection(reading, reason) : reading;
}

function objection(reading: Reading, reason?: string | null): Reading {
  const block = reason || NO_REASON;
  const text = [block, reading.report?.text].filter(Boolean).join("\n");
  return { ...reading, block, report: { outcome: "blocked", text } };
}

/** The strictest answer counts, and the last change of the input. */
export function combine(answers: HookAnswer[]): HookAnswer {
  const all = (field: "block" | "halt"): string | undefined =>
    answers.flatMap((answer) => answer[field] ?? []).join("\n") || undefined;
  return {
    block: all("block"),
    halt: all("halt"),
    permission: (["ask", "allow"] as const).find((one) => answers.some(({ permission }) => permission === one)),
    input: answers.findLast(({ input }) => input)?.input,
    context: answers.flatMap(({ context }) => context),
  };
}
