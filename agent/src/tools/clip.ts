/** Half of a surrogate pair is not text, and some providers reject a request that holds one. */
const whole = (text: string): string => text.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");

export const startOf = (text: string, length: number): string => whole(text.slice(0, length));

export const endOf = (text: string, length: number): string => whole(text.slice(-length));

/** The end of two texts together. A long second one is not copied. */
export const endOfBoth = (first: string, second: string, length: number): string =>
  (second.length < length ? first + second : second).slice(-length);

export const clipLine = (line: string, length: number): string =>
  line.length > length ? `${startOf(line, length)}… [line cut]` : line;

export const numbered = (number: number, line: string): string => `${number}\t${line}`;
