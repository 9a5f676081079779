import { addAbortListener } from "node:events";
import * as z from "zod/mini";
import { count, flag, text } from "./fields.ts";
import type { Command, CommandContext } from "./shell/command.ts";
import { LiveOutput } from "./shell/live-output.ts";
import type { Tool, ToolContext, ToolResult } from "./tool.ts";
import type { Workbench } from "./workbench.ts";

const DEFAULT_TIMEOUT = 120_000;
export const LONGEST_TIMEOUT = 600_000;

const paragraphs = (...parts: string[]): string => parts.filter(Boolean).join("\n\n");

async function start(line: string, context: CommandContext, onText?: (text: string) => void): Promise<Command> {
  const { Command } = await import("./shell/command.ts");
  return context.workbench.own(() => new Command(line, context, onText));
}

export async function runCommand(
  command: string,
  context: Pick<ToolContext, "cwd" | "env" | "signal" | "secrets" | "workbench" | "progress">,
  timeout?: number,
): Promise<ToolResult> {
  const { signal } = context;
  if (signal.aborted) return { text: "The command was stopped before it started.", outcome: "interrupted" };
  const live = new LiveOutput((piece) => context.progress(piece));
  const running = await start(command, context, (piece) => live.push(piece));

  const limit = Math.min(timeout || DEFAULT_TIMEOUT, LONGEST_TIMEOUT);
  const late = `timed out after ${limit / 1000} s. Give it a longer timeout, or run it in the background`;
  using _limit = setTimeout(() => void running.stop({ outcome: "failed", summary: late }), limit);
  using _stop = addAbortListener(signal, () => void running.stop());
  const { outcome, summary, exitCode } = await running.ended;
  live.flush();

  const text = paragraphs(running.output.take(), outcome === "done" ? "" : `[The command ${summary}.]`);
  return { text: text || "(no output)", outcome, detail: exitCode === undefined ? undefined : { exitCode } };
}

async function runInBackground(command: string, context: ToolContext): Promise<ToolResult> {
  const job = await start(command, context);
  context.workbench.addJob(job);
  return {
    text: `Started background job ${job.id}. BashOutput reads it; KillShell ends it.`,
    detail: { jobId: job.id },
  };
}

function jobResult(job: Command, workbench: Workbench): ToolResult {
  return {
    text: paragraphs(workbench.report(job), job.output.take() || "(no new output)"),
    detail: { jobId: job.id, exitCode: job.ending?.exitCode },
  };
}

const BashInput = z.object({
  command: z.string(),
  timeout: count(`In ms: ${DEFAULT_TIMEOUT} unless given, at most ${LONGEST_TIMEOUT}`),
  run_in_background: flag("For servers and watchers: returns a job id at once and has no timeout"),
  description: z.optional(text("Its purpose in a few words, for the user")),
});

export const bash: Tool<z.infer<typeof BashInput>> = {
  name: "Bash",
  description:
    "Runs a bash command and returns stdout and stderr together. Each call is a fresh shell in the working folder: " +
    "cd and variables do not carry over. There is no terminal and no input. Long output is cut in the middle and " +
    "kept in a file that the result names. To read, search or change files, the other tools do better.",
  schema: BashInput,
  access: ({ command }) => ({ kind: "command", command }),
  prepare: ({ command, timeout, run_in_background }, context) => ({
    run: () => (run_in_background ? runInBackground(command, context) : runCommand(command, context, timeout)),
  }),
};

export const bashOutput: Tool<{ bash_id: string }> = {
  name: "BashOutput",
  description: "Returns a background job's state and what it has printed since you last looked. It does not wait.",
  schema: z.object({ bash_id: text("The job id") }),
  access: () => ({ kind: "none" }),
  prepare: ({ bash_id }, { workbench }) => ({ run: async () => jobResult(workbench.job(bash_id), workbench) }),
};

export const killShell: Tool<{ shell_id: string }> = {
  name: "KillShell",
  description: "Ends a background job and all that it started, and returns its unread output.",
  schema: z.object({ shell_id: text("The job id") }),
  access: () => ({ kind: "none" }),
  prepare: ({ shell_id }, { workbench }) => ({
    run: async () => {
      const job = workbench.job(shell_id);
      await job.stop();
      return jobResult(job, workbench);
    },
  }),
};
