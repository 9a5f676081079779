import type { Rejection } from "./errors.ts";
import type { Quirks } from "./quirks.ts";
import { isOverflow, statedOutputCap, statedPrompt, statedWindow } from "./token-limits.ts";

/** A change to the request that may get it accepted. */
export interface Lesson {
  /** True of the model, and so worth remembering. */
  lasting?: Quirks;
  /** Owed to something in this conversation. */
  passing?: Quirks;
}

export interface Refused {
  quirks: Quirks;
  outputCap: number;
  estimatePrompt(): number;
}

/** With less room for the reply than this, shortening the conversation serves better. */
const leastRoom = (window: number): number => Math.min(4096, Math.floor(window / 8));

/** What a shared window leaves for the reply, allowing for an estimate that is too low. */
export const roomForReply = (window: number, estimatedPrompt: number): number =>
  Math.max(leastRoom(window), window - Math.ceil(estimatedPrompt * 1.25));

function fitWindow(rejection: Rejection, { outputCap, estimatePrompt }: Refused): Lesson[] {
  const window = statedWindow(rejection);
  const prompt = statedPrompt(rejection, outputCap);
  if (!window || !prompt) return [];
  const guess = (): number =>
    Math.max(leastRoom(window), Math.min(roomForReply(window, estimatePrompt()), outputCap >> 1));
  const room = prompt.tokens ? window - prompt.tokens : guess();
  if (room < leastRoom(window) || room >= outputCap) return [];
  return [{ lasting: { sharedWindow: window }, passing: { outputCap: room } }];
}

const byWording: [RegExp, Lesson][] = [
  [
    /max_tokens.*max_completion_tokens|(?:unsupported|unknown|unrecognized)[^:]{0,30}: \W*max_tokens|max_tokens\W* is not supported/is,
    { lasting: { completionTokens: true } },
  ],
  [
    /(?:support|unknown variant|not a|enable)[^.]{0,40}(?:image(?![ _](?:format|type|media))|vision|multi-?modal)|(?:image|vision)[^.]{0,30}(?:not|only) (?:supported|enabled)|content must be a string/i,
    { lasting: { noImages: true } },
  ],
  [/image/i, { passing: { noImages: true } }],
  [/missing.{0,20}thought_signature/i, { lasting: { signatureRequired: true } }],
  [
    /reasoning_content.{0,60}(?:must be passed|is missing)|missing.{0,5}reasoning_content/i,
    { lasting: { reasoningRequired: true } },
  ],
  [
    /(?:unsupported|not permitted|extra_forbidden|unknown field).{0,80}reasoning_content|reasoning(?:_content)?\W+(?:is unsupported|is not supported|Extra inputs)/i,
    { lasting: { plainHistory: true } },
  ],
  [
    /signature|encrypted.content.{0,120}(?:verified|decrypt)|invalid_encrypted|thinking.{0,80}cannot be modified|Item (?:with id )?'\w+'/i,
    { passing: { plainHistory: true } },
  ],
  [
    /expected .?thinking|must start with a thinking|(?:temperature|top_[pk]|tool_choice).{0,80}thinking/i,
    { passing: { thinking: "none" } },
  ],
  [/tool.call.id.{0,120}length of 9/i, { lasting: { shortIds: true } }],
  [
    /roles? must alternate|must alternate|successive user|role 'user' after role|last role/i,
    { lasting: { alternating: true } },
  ],
];

/** Fields of ours that a request can do without, and how servers name them when they object. */
const dispensable: Record<string, RegExp> = {
  stream_options: /stream_options|include_usage/,
  prompt_cache_key: /prompt_cache_key/,
  include: /encrypted.content|['"`]include\b/i,
  reasoning: /reasoning[. ](?:summar|effort)|['"`]reasoning\\?['"`]/i,
  max_output_tokens: /(?:unsupported|unknown).{0,30}max_output_tokens/i,
};

/** What a refusal suggests, best first. Local servers report some of these with status 500. */
export function lessonsFrom(rejection: Rejection, refused: Refused): Lesson[] {
  const { status, body } = rejection;
  if (isOverflow(rejection)) return fitWindow(rejection, refused);
  if (![400, 404, 415, 422, 500].includes(status)) return [];

  const lessons: Lesson[] = [];
  const outputCap = statedOutputCap(rejection);
  if (outputCap && outputCap < refused.outputCap) lessons.push({ lasting: { outputCap } });
  lessons.push(...byWording.filter(([pattern]) => pattern.test(body)).map(([, lesson]) => lesson));
  // The words below are too common to trust in an error that may pass by itself.
  if (status === 500) return lessons;
  if (/thinking|adaptive/i.test(body)) {
    lessons.push({ lasting: { thinking: refused.quirks.thinking ? "none" : "budget" } });
  }
  for (const [field, pattern] of Object.entries(dispensable)) {
    if (pattern.test(body)) lessons.push({ lasting: { without: [...(refused.quirks.without ?? []), field] } });
  }
  return lessons;
}
