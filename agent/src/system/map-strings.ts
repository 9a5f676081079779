/** A copy of a JSON value in which each text has been replaced. `name` is that of the field that holds the text. */
export const mapStrings = <T>(value: T, replace: (text: string, name: string) => string): T =>
  JSON.parse(JSON.stringify(value), (name, part) => (typeof part === "string" ? replace(part, name) : part));
