import { ProblemError, type Usage } from "@wavedeck/protocol";
import { ContextOverflow } from "../models/errors.ts";
import { streamReply } from "../models/stream.ts";
import { estimateTokens } from "../models/tokens.ts";
import type { Message, ModelRequest } from "../models/types.ts";
import type { Target } from "../settings/types.ts";
import { textOf } from "../transcripts/reply.ts";
import { addUsage, noUsage } from "../transcripts/state.ts";
import { clip } from "./clip.ts";
import { contextLimit, learnWindow } from "./context-limit.ts";
import type { Turn } from "./engine.ts";

const INSTRUCTION = `Summarize the conversation so far for yourself: you will carry on with only this summary and the user's own words. Call no tool. Cover, tersely:
- the goal, and every constraint or preference that the user stated;
- what is done, with the files changed, and what was learned, with exact names, paths, commands and errors;
- what was tried and failed;
- what remains, and the very next step.`;

export interface Summary {
  text: string;
  usage: Usage;
}

export async function summarize(turn: Turn, target: Target, request: ModelRequest, focus: string): Promise<Summary> {
  const instruction = focus ? `${INSTRUCTION}\nThe user asks you to focus on: ${focus}` : INSTRUCTION;
  let usage = noUsage;
  for (const attempt of attempts(target, request, instruction)) {
    try {
      const reply = await streamReply(target, attempt, {
        signal: turn.signal,
        onRetry: (retry) => turn.report({ retry }),
      });
      usage = addUsage(usage, reply.usage);
      const text = textOf(reply.blocks);
      const whole = reply.stop === "end" && reply.blocks.every((block) => block.type !== "toolCall");
      if (text && whole) return { text: turn.settings.secrets.mask(text), usage };
    } catch (error) {
      if (!(error instanceof ContextOverflow)) throw error;
      if (error.limit) learnWindow(target, error.limit);
    }
  }
  throw new ProblemError(
    "compactionFailed",
    "The model could not summarize the conversation, so it is unchanged. Switch to a model with a larger context, or use /clear.",
  );
}

/** First the conversation as it is, which the provider has cached. Then ever less of it, as text and with no tools. */
function* attempts(target: Target, request: ModelRequest, instruction: string): Generator<ModelRequest> {
  const ask = (text: string): Message => ({ role: "user", content: [{ type: "text", text }] });
  const cached = { ...request, messages: [...request.messages, ask(`<note>${instruction}</note>`)] };
  if (estimateTokens(cached) < contextLimit(target)) yield cached;
  const whole = request.messages.map(asText).join("\n\n");
  for (const share of [0.6, 0.25]) {
    const conversation = clip(whole, Math.min(contextLimit(target), estimateTokens(cached)) * share);
    const system = "You are a coding agent, writing notes on your own conversation with a user.";
    yield {
      ...request,
      system,
      tools: [],
      messages: [ask(`<conversation>\n${conversation}\n</conversation>\n${instruction}`)],
    };
  }
}

function asText(message: Message): string {
  if (message.role === "assistant") {
    const said = message.blocks.flatMap((block) => {
      if (block.type === "toolCall") return [`${block.name} ${clip(block.arguments, 300)}`];
      return block.type === "text" ? [block.text] : [];
    });
    return `assistant: ${said.join("\n")}`;
  }
  const text = message.content.map((part) => (part.type === "text" ? part.text : "(image)")).join("\n");
  return `${message.role}: ${message.role === "tool" ? clip(text, 500) : text}`;
}
