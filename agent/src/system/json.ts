export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Anything but an object counts as an empty one. */
export const fields = (value: unknown): Fields => (isFields(value) ? value : {});

/** A copy of a JSON value in which each text has been replaced. `name` is that of the field that holds the text. */
export const mapStrings = <T>(value: T, replace: (text: string, name: string) => string): T =>
  JSON.parse(JSON.stringify(value), (name, part) => (typeof part === "string" ? replace(part, name) : part));
