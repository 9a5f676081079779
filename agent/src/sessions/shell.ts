import { toProblem } from "@wavedeck/protocol";
import { refreshEditors, saveEditors } from "../engine/editor-sync.ts";
import type { Turn } from "../engine/engine.ts";
import { runCommand } from "../tools/bash.ts";
import type { ToolResult } from "../tools/tool.ts";
import { stampNow } from "../transcripts/entries.ts";

/** The user watches their own command and can stop it, so it gets the longest time that any command may have. */
const TIMEOUT_MS = 600_000;

/** Runs a `!command`. The user typed it, so no permission is asked; the model reads it with the next message. */
export async function runShell(id: string, command: string, turn: Turn): Promise<ToolResult> {
  const { cwd, signal, workbench, settings, rows } = turn;
  const progress = (text: string): void => rows.append(id, text);
  const context = { cwd, signal, workbench, progress, env: settings.env, secrets: settings.secrets };
  await saveEditors(turn, "command");
  const result = await runCommand(command, context, TIMEOUT_MS).catch(
    (error): ToolResult => ({ outcome: "failed", text: toProblem(error).message }),
  );
  await refreshEditors(turn, { kind: "command", command });
  await turn.record({ type: "result", ...stampNow(id), outcome: "done", ...result });
  return result;
}
