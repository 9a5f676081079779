import { toProblem } from "@wavedeck/protocol";
import type { Firing } from "./catalogue.ts";
import { runCommand } from "./command.ts";
import { type Exit, timedOut } from "./process.ts";

/** Never rejects. What an address or a model answers is given as if a command had printed it. */
export async function execute(firing: Firing): Promise<Exit> {
  const { host, hook } = firing;
  const seconds = secondsFor(firing);
  if (hook.handler.type === "command") return runCommand(firing, seconds);
  const late = AbortSignal.timeout(Math.ceil(seconds * 1000));
  try {
    const { answer } = await (hook.handler.type === "http" ? import("./http.ts") : import("./prompt.ts"));
    return { code: 0, stdout: await answer(firing, AbortSignal.any([host.signal, late])), stderr: "" };
  } catch (error) {
    const outcome = host.signal.aborted ? "stopped" : "failed";
    return {
      stdout: "",
      stderr: "",
      cut: late.aborted ? timedOut(seconds) : { outcome, text: toProblem(error).message },
    };
  }
}

function secondsFor({ event, hook: { handler, dialect } }: Firing): number {
  const timeout = handler.timeout ?? (handler.type === "prompt" ? 30 : undefined);
  // Quitting waits for it, and there is no Stop button by then.
  if (event === "SessionEnd") return Math.min(timeout ?? 5, 60);
  // Deleting a session waits for it likewise.
  if (event === "WorktreeRemove") return Math.min(timeout ?? 60, 600);
  if (dialect === "wave") return Math.min(timeout ?? 600, 600);
  return Math.min(timeout ?? (event === "UserPromptSubmit" ? 30 : 600), 86_400);
}
