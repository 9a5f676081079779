import type { Rejection } from "./errors.ts";

// Servers state their limits only in the prose of their errors, each in words of its own.

const OVERFLOW = [
  /context[_ ](?:length|window|size|limit)\b.{0,40}exceed|exceed\w*[_ ].{0,40}context/i,
  /context_length_exceeded|ContextWindowExceeded|maximum (?:context|prompt|model) length/i,
  /(?:prompt|input) (?:is )?too long|input token count.{0,30}exceeds/i,
  /(?:greater|longer|larger) than the .{0,20}context|context length (?:of|is) only|than max_model_len/i,
  /exceeded model token limit|range of input length|input length .{0,30}exceeds|reduce the length of the messages/i,
];

const WINDOW = [
  /"n_ctx":\s*(\d+)|n_ctx: (\d+)/,
  /context (?:length|window|size)(?: is| of)?(?: only)? \(?(\d+)/i,
  /> (\d+) maximum|\d+ \+ \d+ > (\d+)/,
  /tokens allowed \(?(\d+)|(?:prompt|model) length (?:is|of) (\d+)|(\d+) maximum context/i,
  /token limit: (\d+)|input length should be \[\d+, (\d+)|max_model_len=(?:\w+=)?(\d+)/i,
];

const OUTPUT_CAP = [
  /supports at most (\d+)|> (\d+), which is the maximum/i,
  /\[\d+, ?(\d+)\]|to (\d+) \(exclusive\)|between \d+ and (\d+)/i,
  /(?:less than or equal to|at most|<=|maximum(?: value)?(?: is| of)?:?) `?(\d+)/i,
];

/** Undoes what gets in the way of reading numbers: thousands separators, and the escapes of Go's JSON. */
const plain = (body: string): string =>
  body
    .replace(/\b\d{1,3}(?:,\d{3})+\b/g, (number) => number.replaceAll(",", ""))
    .replaceAll("\\u003e", ">")
    .replaceAll("\\u003c", "<");

function firstNumber(text: string, patterns: RegExp[]): number | undefined {
  const found = patterns.flatMap((pattern) => pattern.exec(text)?.slice(1) ?? []).find(Boolean);
  return Number(found) || undefined;
}

/** A limit on tokens per minute can read much like one on the window. */
export const isOverflow = ({ status, body }: Rejection): boolean =>
  status === 413 || (status !== 429 && OVERFLOW.some((pattern) => pattern.test(body)));

export const statedWindow = ({ body }: Rejection): number | undefined => firstNumber(plain(body), WINDOW);

/** The most that a reply may be asked to hold, when the complaint is about that alone. */
export function statedOutputCap(rejection: Rejection): number | undefined {
  const text = plain(rejection.body);
  if (isOverflow(rejection) || !/max_?(?:completion_|output_?|new_)?tokens/i.test(text)) return undefined;
  const cap = firstNumber(text, OUTPUT_CAP);
  return cap && text.includes(`${cap} (exclusive)`) ? cap - 1 : cap;
}

/**
 * When a server counts the requested output against the window: how long it says the prompt is.
 * `tokens` is missing when it gives no figure, or only a lower bound.
 */
export function statedPrompt({ body }: Rejection, requestedOutput: number): { tokens?: number } | undefined {
  const text = plain(body);
  const blamesOutput = `\\b${requestedOutput} (?:in the|output|tokens for)|(?:too large: |\\+ |tokens=)${requestedOutput}\\b`;
  if (!new RegExp(blamesOutput).test(text)) return undefined;
  const total = firstNumber(text, [/requested (?:about |a total of )?(\d+) tokens/]);
  const exact = firstNumber(text, [/(?:has|contains) (\d+) input tokens|(\d+) \+ \d+ > /]);
  return { tokens: total ? total - requestedOutput : exact };
}
