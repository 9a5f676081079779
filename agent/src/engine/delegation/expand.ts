import { dirname } from "node:path";
import { ProblemError } from "@wavedeck/protocol";
import type { Skill } from "../../extensions/markdown/definitions.ts";
import { mentionedFiles } from "../../extensions/markdown/mentions.ts";
import { fill } from "../../extensions/markdown/template.ts";
import { bash } from "../../tools/bash.ts";
import { callsOf } from "../../transcripts/context.ts";
import { type EntryOf, stampNow } from "../../transcripts/entries.ts";
import { noUsage } from "../../transcripts/state.ts";
import { runCalls } from "../calls.ts";
import { contextLimit } from "../context-limit.ts";
import { includeFile } from "../include.ts";
import { beginUsing, type Conversation } from "./conversation.ts";
import { nestedTurn } from "./nested-turn.ts";

const COMMAND_TIMEOUT_MS = 30_000;

export type Caller = "user" | "model";

/** A skill's text as the model is to read it. From here on, the conversation may use what the skill allows. */
export async function expandSkill(
  conversation: Conversation,
  skill: Skill,
  args: string,
  rowId: string,
  caller: Caller = "model",
): Promise<string> {
  const { turn } = conversation;
  const pieces = fill(skill, args, turn);
  await beginUsing(conversation, skill);
  let text = skill.kind === "skill" ? `This skill's files are in ${dirname(skill.path)}.\n\n` : "";
  for (const piece of pieces) text += "text" in piece ? piece.text : await outputOf(conversation, piece.command, rowId);
  // The model has to Read a file, where hooks can object.
  const mentioning = caller === "user" ? pieces : fill(skill, "", turn);
  const words = mentioning.flatMap((piece) => ("text" in piece ? piece.text : [])).join(" ");
  const files = await Promise.all(mentionedFiles(words, turn.cwd).map((file) => includeFile(file, turn)));
  return [text, ...files.map((file) => file.text)].join("\n\n");
}

/** The command is a Bash call like any other, so rules, hooks, approvals and undo all apply. */
async function outputOf({ turn, target }: Conversation, command: string, rowId: string): Promise<string> {
  const nested = nestedTurn(turn, rowId);
  const json = JSON.stringify({ command, timeout: COMMAND_TIMEOUT_MS });
  const asked: EntryOf<"assistant"> = {
    type: "assistant",
    ...stampNow(),
    origin: { provider: target.provider, api: target.endpoint.api, model: target.model },
    blocks: [{ type: "toolCall", id: "inline", name: bash.name, arguments: turn.settings.secrets.mask(json) }],
    usage: noUsage,
    stop: "end",
  };
  await nested.record(asked);
  await runCalls(nested, [bash], callsOf(asked), contextLimit(target) / 4);
  turn.signal.throwIfAborted();
  const result = nested.context.entries.findLast((entry) => entry.type === "result");
  if (result?.outcome === "refused")
    throw new ProblemError("commandFailed", `\`${command}\` was not run. ${result.text}`);
  return result?.text.trimEnd() ?? "";
}
