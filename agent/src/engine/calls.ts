import { type Answer, type Item, ProblemError, toProblem } from "@wavedeck/protocol";
import { fireHooks, type HookAnswer } from "../extensions/hooks/fire.ts";
import { estimateTokens } from "../models/tokens.ts";
import { judge } from "../permissions/judge.ts";
import { hiddenFiles } from "../permissions/rules.ts";
import type { Verdict } from "../permissions/types.ts";
import { validate } from "../system/validate.ts";
import type { AskRequest, Tool, ToolContext, ToolResult } from "../tools/tool.ts";
import type { Call } from "../transcripts/context.ts";
import { stampNow } from "../transcripts/entries.ts";
import { callItem } from "../transcripts/items.ts";
import { CallHooks, judgeWithHooks } from "./call-hooks.ts";
import { clip } from "./clip.ts";
import { refreshEditors, saveEditors } from "./editor-sync.ts";
import type { Overtaken, Turn } from "./engine.ts";
import { halted } from "./hooks.ts";
import { announceNote } from "./recall.ts";

const MOST_AT_ONCE = 8;
const MOST_REDIRECTS = 5;
const CUT_TO_FIT = "[Cut here to fit the context. Ask for less at a time to see this part.]";
const STEERED = "The user sent a message instead. Read it first.";
const HALTED: ToolResult = { outcome: "interrupted", text: "Not run: a hook ended the turn." };

const toolFor = (tools: Tool[], { block }: Call): Tool | undefined =>
  tools.find(({ name }) => name.toLowerCase() === block.name.toLowerCase());

/**
 * Runs a reply's calls in order, overlapping neighbours that only read, and records a result for each.
 * The results share `room` tokens, and what one leaves over goes to those after it.
 */
export async function runCalls(turn: Turn, tools: Tool[], calls: Call[], room: number): Promise<void> {
  let [left, waiting] = [room, calls.length];
  let halt: string | undefined;
  for (const group of overlapping(tools, calls)) {
    const outcomes = await Promise.allSettled(
      group.map(async (call) => {
        const hooks = new CallHooks(turn, call);
        const result = halt ? HALTED : await resultOf(turn, tools, call, hooks);
        halt ??= hooks.halt;
        const text = clip(turn.settings.secrets.mask(result.text + hooks.notes), left / waiting--, CUT_TO_FIT);
        left -= estimateTokens(text);
        await turn.record({ type: "result", ...stampNow(call.id), outcome: "done", ...result, text });
      }),
    );
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }
  if (halt) throw halted(halt);
}

function overlapping(tools: Tool[], calls: Call[]): Call[][] {
  const groups: Call[][] = [];
  for (const call of calls) {
    const last = groups.at(-1);
    const joins =
      last && last.length < MOST_AT_ONCE && [...last, call].every((each) => toolFor(tools, each)?.concurrent);
    if (joins) last.push(call);
    else groups.push([call]);
  }
  return groups;
}

function resultOf(turn: Turn, tools: Tool[], call: Call, hooks: CallHooks): Promise<ToolResult> {
  return runCall(turn, tools, call, hooks).catch((error) =>
    turn.signal.aborted
      ? { outcome: "interrupted", text: "The user stopped the turn before this call finished." }
      : { outcome: "failed", text: toProblem(error).message },
  );
}

async function runCall(turn: Turn, tools: Tool[], call: Call, hooks: CallHooks): Promise<ToolResult> {
  if (turn.signal.aborted) return { outcome: "interrupted", text: "Not run: the user stopped the turn." };
  if (turn.hasSteering()) return { outcome: "interrupted", text: `Not run. ${STEERED}` };
  const tool = toolFor(tools, call);
  if (!tool) {
    throw new Error(
      `There is no tool named ${call.block.name}. The tools are ${tools.map(({ name }) => name).join(", ")}.`,
    );
  }
  return runTool(turn, tool, call, hooks, parseArguments(call.block.arguments));
}

/** Arguments that a hook has changed are checked and judged like the model's own. */
async function runTool(
  turn: Turn,
  tool: Tool,
  call: Call,
  hooks: CallHooks,
  given: unknown,
  granted?: "allow",
  redirects = 0,
): Promise<ToolResult> {
  const asked = validate(tool.schema, given, `Invalid arguments for ${tool.name}`);
  const before = await hooks.before("PreToolUse", tool, asked);
  if (before.refusal) return before.refusal;
  const input = before.input
    ? validate(tool.schema, before.input, `A hook gave ${tool.name} invalid arguments`)
    : asked;
  if (before.input || granted)
    call.block = { ...call.block, arguments: turn.settings.secrets.mask(JSON.stringify(input)) };
  const access = tool.access(input, turn.cwd);
  const judged = (permission: HookAnswer["permission"] = granted): Promise<Verdict> =>
    judgeWithHooks(tool.name, access, turn.policy(), before.permission ?? permission);
  const verdict = await judged();
  if (verdict.decision === "deny") return { outcome: "refused", text: verdict.message };

  const context = toolContext(turn, call);
  const written = access.kind === "write" ? access.path : undefined;
  await saveEditors(turn, access.kind, written);
  const prepared = await tool.prepare(input, context);
  if (verdict.decision === "ask") {
    const request = granted ? undefined : await hooks.before("PermissionRequest", tool, input);
    if (request?.refusal) return request.refusal;
    if (request?.permission === "allow" && request.input)
      return runTool(turn, tool, call, hooks, request.input, "allow", redirects);
    // Whatever the rules now say settles it, as they are judged again below.
    const settled: Overtaken = async () =>
      (await judged(request?.permission)).decision === "ask" ? undefined : { type: "once" };
    const { reason, rules, path } = verdict;
    const { diff } = prepared;
    const preview = prepared.preview && turn.settings.secrets.mask(prepared.preview);
    // A late answer to the first question must not pass for one to this.
    const id = redirects ? `${call.id}-${redirects}` : call.id;
    const command = access.kind === "command" ? access.command : undefined;
    const answer =
      (await settled()) ??
      (await ask(
        turn,
        call,
        { type: "approval", tool: tool.name, reason, rules, path, command, diff, preview },
        settled,
        id,
      ));
    if (answer.type === "refuse") return refused(answer);
    if (answer.type === "always") await (await import("../settings/save.ts")).allowAlways(turn.cwd, rules);
    // The user may have added a deny rule, or turned to plan mode, while the question stood.
    const now = await judged(request?.permission);
    if (now.decision === "deny") return { outcome: "refused", text: now.message };
    await saveEditors(turn, access.kind, written);
  }
  turn.signal.throwIfAborted();
  turn.rows.show(row(call, "running"));
  // What a hook does to the file, as a formatter would, is part of the change that can be undone.
  const { redirect, ...result } = await turn.track(access, () => hooks.around(tool, input, () => prepared.run()));
  if (written && prepared.diff && !result.outcome) await announceNote(turn, written, prepared.diff.created);
  if (redirect) {
    if (redirects >= MOST_REDIRECTS) throw new Error(`The call was redirected more than ${MOST_REDIRECTS} times.`);
    const next = await runTool(turn, tool, call, hooks, redirect, undefined, redirects + 1);
    return { ...next, text: `${result.text}\n\n${next.text}` };
  }
  return { ...result, text: result.text + (await refreshEditors(turn, access)) };
}

function refused({ reason }: Extract<Answer, { type: "refuse" }>): ToolResult {
  return { outcome: "refused", text: `This call was refused. ${reason?.trim() || "The user gave no reason."}` };
}

function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json.trim() || "{}");
  } catch (error) {
    throw new ProblemError("invalid", `The arguments are not valid JSON: ${(error as Error).message}`);
  }
}

const row = ({ id, block }: Call, status: "waiting" | "running"): Item => ({ ...callItem(id, block), status });

function ask(turn: Turn, call: Call, request: AskRequest, overtaken?: Overtaken, id = call.id): Promise<Answer> {
  turn.rows.show(row(call, "waiting"));
  const notification_type = request.type === "question" ? "elicitation_dialog" : "permission_prompt";
  const message = `Wavedeck needs your ${request.type === "question" ? "answer" : `permission to use ${call.block.name}`}`;
  // The question does not wait for whatever announces it.
  fireHooks(turn, "Notification", { notification_type, title: "Wavedeck", message }).catch(() => {});
  return turn.ask({ ...request, id }, async () =>
    turn.hasSteering() ? { type: "refuse", reason: STEERED } : overtaken?.(),
  );
}

export function toolContext(turn: Turn, call: Call): ToolContext {
  const { cwd, signal, settings, workbench } = turn;
  return {
    callId: call.id,
    cwd,
    signal,
    workbench,
    env: settings.env,
    secrets: settings.secrets,
    mode: () => turn.policy().mode,
    fastTarget: () => turn.fastTarget(),
    setMode: (mode) => turn.setMode(mode),
    hiddenFiles: () => hiddenFiles(turn.policy()),
    mayRead: async (path) => (await judge("Read", { kind: "read", path }, turn.policy())).decision === "allow",
    unsaved: async (path) =>
      turn
        .editor()
        ?.unsaved?.(path)
        .catch(() => undefined),
    progress: (text) => turn.rows.append(call.id, text),
    ask: (request) => ask(turn, call, request),
  };
}
