import type { Secrets } from "../../system/secrets.ts";
import { clipLine } from "../clip.ts";
import type { ToolResult } from "../tool.ts";

export const DEFAULT_RESULTS = 250;
const LINE_LENGTH = 600;
const TOTAL_LENGTH = 30_000;

type Lines = Iterable<string> | AsyncIterable<string>;

/** Takes as many lines as fit, and says so when there are more. Undefined if there are none. */
export async function collect(source: Lines, secrets: Secrets, limit?: number): Promise<ToolResult | undefined> {
  const lines: string[] = [];
  let length = 0;
  let note = "";
  for await (const line of source) {
    if (lines.length >= (limit || DEFAULT_RESULTS) || length >= TOTAL_LENGTH) {
      note = `\n[Cut after ${lines.length} lines: there are more. Narrow the search to see them.]`;
      break;
    }
    const shown = clipLine(secrets.mask(line), LINE_LENGTH);
    lines.push(shown);
    length += shown.length + 1;
  }
  return lines.length > 0 ? { text: lines.join("\n") + note, detail: { count: lines.length } } : undefined;
}
