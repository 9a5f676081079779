import type { Target } from "../settings/types.ts";
import type { Format } from "./formats/format.ts";
import { portableHistory } from "./history.ts";
import { toWellFormedJson } from "./json.ts";
import { roomForReply } from "./lessons.ts";
import type { Quirks } from "./quirks.ts";
import { estimateTokens } from "./tokens.ts";
import type { ModelRequest } from "./types.ts";

export interface Encoded {
  body: string;
  outputCap: number;
  quirks: Quirks;
}

/** The JSON to post: our fields as the quirks shape them, then the user's options, in which null removes a field. */
export function encodeRequest(format: Format, target: Target, request: ModelRequest, quirks: Quirks): Encoded {
  // A limit among the options is ours to name and to lower, like the usual one.
  const { max_tokens, max_completion_tokens, max_output_tokens, ...options } = target.options;
  const wanted = Number(max_completion_tokens ?? max_output_tokens ?? max_tokens) || target.maxOutputTokens;
  const room = quirks.sharedWindow ? roomForReply(quirks.sharedWindow, estimateTokens(request)) : wanted;
  const outputCap = Math.min(wanted, room, quirks.outputCap ?? wanted);

  const ours = format.encode({
    ...request,
    messages: portableHistory(request.messages, target, quirks),
    model: target.model,
    promptCaching: target.promptCaching,
    outputCap,
    quirks: max_completion_tokens ? { ...quirks, completionTokens: true } : quirks,
  });
  const accepted = Object.entries(ours).filter(([name]) => !quirks.without?.includes(name));
  const fields = Object.entries({ ...Object.fromEntries(accepted), ...options });
  const body = toWellFormedJson(Object.fromEntries(fields.filter(([, value]) => value !== null)));
  return { body, outputCap, quirks };
}
