import type { ToolCall, ToolCallContent, ToolCallStatus, ToolKind } from "@agentclientprotocol/sdk";
import type { Diff, ItemOf } from "@wavedeck/protocol";
import { changedParts, diffSides } from "../sessions/diff-sides.ts";
import { resolvePath } from "../system/paths.ts";

export type ToolRow = ItemOf<"tool">;

const TITLE_LENGTH = 200;

const kinds = new Map<string, ToolKind>([
  ["Read", "read"],
  ["Write", "edit"],
  ["Edit", "edit"],
  ["Bash", "execute"],
  ["Grep", "search"],
  ["Glob", "search"],
  ["LSP", "search"],
  ["WebFetch", "fetch"],
  ["Agent", "think"],
  ["TodoWrite", "think"],
  ["ExitPlanMode", "switch_mode"],
]);

const statuses: Record<ToolRow["status"], ToolCallStatus> = {
  pending: "pending",
  waiting: "pending",
  running: "in_progress",
  done: "completed",
  failed: "failed",
  refused: "failed",
  interrupted: "failed",
};

export const textContent = (text: string): ToolCallContent => ({ type: "content", content: { type: "text", text } });

/** Editors render content as Markdown, and a tool's output is not. */
export function plainContent(text: string): ToolCallContent {
  const fence = "`".repeat(text.matchAll(/`+/g).reduce((most, [run]) => Math.max(most, run.length + 1), 3));
  return textContent(`${fence}\n${text}\n${fence}`);
}

/** An `earlier` change shows only its own lines, which spares reading the file again for each. */
export function diffContent(diff: Diff, when: "proposed" | "applied" | "earlier"): ToolCallContent {
  const { before, after } = when === "earlier" ? changedParts(diff) : diffSides(diff, when === "applied");
  return { type: "diff", path: diff.path, oldText: diff.created ? null : before, newText: after };
}

export function toToolCall(row: ToolRow, cwd: string, when: "applied" | "earlier"): ToolCall {
  const { id, name, input, status, text, detail } = row;
  const { file_path: file, command, pattern, url, description } = input;
  const subject = [command, file, pattern, url, description].find((value) => typeof value === "string") ?? "";
  const output = text ? [plainContent(text)] : [];
  return {
    toolCallId: id,
    name,
    title: (name === "Bash" && subject ? subject : `${name} ${subject}`).trim().slice(0, TITLE_LENGTH),
    kind: kinds.get(name) ?? "other",
    status: statuses[status],
    rawInput: input,
    ...(typeof file === "string" && { locations: [{ path: resolvePath(cwd, file) }] }),
    // An update with no content leaves the diff of the approval in place.
    ...(text && { content: detail?.diff && status === "done" ? [diffContent(detail.diff, when)] : output }),
  };
}
