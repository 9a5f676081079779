import { type Diagnostic, toProblem } from "@wavedeck/protocol";
import { declared } from "../extensions/servers/declared.ts";
import type { Access } from "../permissions/types.ts";
import { unlessAborted } from "../system/waiting.ts";
import type { Turn } from "./engine.ts";

const READ_WAIT_MS = 2000;
const MOST_DIAGNOSTICS = 20;

/** Puts what the user has typed in the IDE on disk. Reading can do without; a write could bury it, and so fails. */
export async function saveEditors(turn: Turn, kind: Access["kind"], written?: string): Promise<void> {
  if (kind === "none" || kind === "fetch") return;
  try {
    const saved = turn.editor()?.save(written);
    if (saved)
      await unlessAborted(
        kind === "read" ? AbortSignal.any([turn.signal, AbortSignal.timeout(READ_WAIT_MS)]) : turn.signal,
        saved,
      );
  } catch (error) {
    if (kind === "write")
      throw new Error(`Not changed, as the IDE may hold unsaved edits: ${toProblem(error).message}`);
  }
}

/** Shows the IDE what a call changed. Returns the errors that it, or else a language server, then sees, for the model. */
export async function refreshEditors(turn: Turn, access: Access): Promise<string> {
  const editor = turn.editor();
  // The change is made, and a silent IDE or server must not turn it into a failure.
  if (access.kind === "command" || (access.kind === "mcp" && !access.readOnly))
    editor?.refresh(turn.cwd).catch(() => {});
  if (access.kind !== "write") return "";
  const analysed = editor?.refresh(access.path).then(() => editor.diagnostics(access.path));
  const ofIde = await unlessAborted(turn.signal, analysed).catch(() => null);
  if (ofIde) return listed("The IDE", ofIde);
  if (declared("lspServers", turn).length === 0) return "";
  const { diagnosticsOf } = await import("../extensions/lsp/servers.ts");
  return listed(
    "The language server",
    await diagnosticsOf(turn.servers, turn, access.path, turn.signal).catch(() => []),
  );
}

function listed(reporter: string, found: Diagnostic[]): string {
  if (found.length === 0) return "";
  const errorsFirst = found.toSorted((a, b) => a.severity.localeCompare(b.severity) || a.line - b.line);
  const lines = errorsFirst
    .slice(0, MOST_DIAGNOSTICS)
    .map(({ line, severity, message }) => `line ${line}, ${severity}: ${message.slice(0, 300)}`);
  if (found.length > lines.length) lines.push(`and ${found.length - lines.length} more`);
  return `\n\n${reporter} reports in this file:\n${lines.join("\n")}`;
}
