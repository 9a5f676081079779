import { ProblemError, toProblem } from "@wavedeck/protocol";
import type { Skill } from "../../extensions/markdown/definitions.ts";
import { estimateTokens } from "../../models/tokens.ts";
import type { ToolResult } from "../../tools/tool.ts";
import { blockId, stampNow } from "../../transcripts/entries.ts";
import { contextLimit } from "../context-limit.ts";
import { type Conversation, openConversation } from "./conversation.ts";
import { type Caller, expandSkill } from "./expand.ts";
import { targetFor } from "./model-choice.ts";
import { runSubagent } from "./subagent.ts";
import { pick } from "./tools.ts";

/** Gives the skill's text, or the report of the subagent that followed it. */
export async function useSkill(
  conversation: Conversation,
  skill: Skill,
  args: string,
  rowId: string,
  caller?: Caller,
): Promise<ToolResult> {
  if (!skill.fork) return { text: await expandSkill(conversation, skill, args, rowId, caller) };
  const agent = pick(conversation.catalog.agents, skill.fork, "subagent");
  const target = targetFor(skill, conversation.target, conversation.turn.settings);
  const forked = openConversation({ ...conversation, target });
  const task = await expandSkill(forked, skill, args, rowId, caller);
  const result = await runSubagent(forked, skill.model ? { ...agent, model: undefined } : agent, task, rowId);
  return result.outcome
    ? result
    : { ...result, text: `A subagent has carried this out. Its report:\n\n${result.text}` };
}

/** Answers the user's `/name args` with a row like that of a Skill call. Throws if the model is not to be asked. */
export async function invoke(conversation: Conversation, skill: Skill, args: string): Promise<void> {
  const { turn, target } = conversation;
  const stamp = stampNow();
  const rowId = blockId(stamp.id, 0);
  await turn.record({ type: "invocation", ...stamp, skill: skill.name, args });
  const record = ({ text, ...rest }: ToolResult): Promise<void> =>
    turn.record({
      type: "result",
      ...stampNow(rowId),
      outcome: "done",
      ...rest,
      text: turn.settings.secrets.mask(text),
    });
  let result: ToolResult;
  try {
    result = await useSkill(conversation, skill, args, rowId, "user");
    if (estimateTokens(result.text) > contextLimit(target)) {
      throw new ProblemError("tooLarge", `/${skill.name} gives more text than ${target.model} takes.`);
    }
  } catch (error) {
    const { code, message } = toProblem(error);
    await record({ outcome: turn.signal.aborted ? "interrupted" : "failed", text: message });
    throw new ProblemError(code === "internal" ? "commandFailed" : code, message);
  }
  await record(result);
  if (result.outcome) throw new ProblemError("commandFailed", result.text);
}
