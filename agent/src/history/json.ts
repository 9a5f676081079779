import { type Fields, isFields } from "../system/json.ts";

// Other programs' records drift, so each field is taken if it has the expected kind and ignored if not.

export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const objects = (value: unknown): Fields[] => list(value).filter(isFields);
export const string = (value: unknown): string => (typeof value === "string" ? value : "");

export function parseJson(text: unknown): unknown {
  try {
    return JSON.parse(string(text));
  } catch {
    return undefined;
  }
}

/** In milliseconds, that is early 1973. In seconds, it is the year 5138. */
const FIRST_MILLISECONDS = 1e11;
const LAST_DATE = 8.64e15;

/** Reads a date, or a count of seconds or milliseconds. */
export function time(value: unknown): number | undefined {
  const at = typeof value === "number" ? value * (value < FIRST_MILLISECONDS ? 1000 : 1) : Date.parse(string(value));
  return at > 0 && at < LAST_DATE ? Math.round(at) : undefined;
}

/** The texts in a message's content, which is a string or a list of parts. */
export function textParts(content: unknown): string[] {
  const parts = Array.isArray(content) ? content : [content];
  return parts.map((part) => (isFields(part) ? string(part.text) : string(part))).filter(Boolean);
}

export const textOf = (content: unknown): string => textParts(content).join("\n");

/** A prompt of nothing but a picture still opens a turn. */
export function promptOf(content: unknown): string {
  return textOf(content) || (objects(content).some(({ type }) => /image/.test(string(type))) ? "[image]" : "");
}
