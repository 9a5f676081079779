import { isFields } from "../system/json.ts";

/** Servers that imitate an API leave out what they please, so every field of a wire type may be missing or null. */
export type Loose<T> = T extends (infer Element)[]
  ? Loose<Element>[]
  : T extends object
    ? { [Key in keyof T]?: Key extends "type" ? T[Key] : Loose<T[Key]> | null }
    : T;

/** Far deeper values would overflow the stack when they are stored. */
const DEEPEST = 200;

const nestsWithin = (value: unknown, levels: number): boolean =>
  typeof value !== "object" ||
  value === null ||
  (levels > 0 && Object.values(value).every((inner) => nestsWithin(inner, levels - 1)));

/** Undefined when the text is not JSON, or nests too deeply. */
export function parseJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return text.length < 2 * DEEPEST || nestsWithin(value, DEEPEST) ? value : undefined;
  } catch {
    return undefined;
  }
}

export const isJsonObject = (text: string): boolean => isFields(parseJson(text));

/** Clipped text can end in half a surrogate pair, for which servers refuse the whole request. */
export function toWellFormedJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!/\\ud[89a-f]/.test(json)) return json;
  return JSON.stringify(value, (_, field) => (typeof field === "string" ? field.toWellFormed() : field));
}
