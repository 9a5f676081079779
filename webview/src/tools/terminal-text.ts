// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escape sequences are made of them
const ESCAPE_SEQUENCE = /\u001b(?:\[[0-?]*[ -/]*[@-~]|\][^\u0007\u001b]*(?:\u0007|\u001b\\))/g;

/** What a terminal would be left showing: no colour codes, and only the last state of a line that redraws itself. */
export function terminalText(output: string): string {
  return output
    .replace(ESCAPE_SEQUENCE, "")
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n")
    .replace(/^\n+/, "")
    .trimEnd();
}
