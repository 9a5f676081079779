import { text as readAll } from "node:stream/consumers";
import { AGENTS_OWN_MODEL, agentProvider, type PermissionMode, ProblemError, toProblem } from "@wavedeck/protocol";
import { openHeadless, runTurn } from "../sessions/headless.ts";
import type { Session } from "../sessions/session.ts";
import { settingsWarnings } from "../sessions/settings-problems.ts";
import type { TurnResult } from "../sessions/turn.ts";
import { noUsage } from "../transcripts/state.ts";
import { endRequested, exit, FAILED } from "./exit.ts";
import { Reporter } from "./reporter.ts";

export interface RunOptions {
  continue?: boolean;
  resume?: string;
  model?: string;
  provider?: string;
  agent?: string;
  permissionMode?: PermissionMode;
  cwd?: string;
  worktree?: boolean;
  json?: boolean;
  /** Set on a host whose output goes to a terminal. */
  live?: boolean;
}

export async function run(prompt: string, options: RunOptions): Promise<void> {
  const { cwd, resume, model, provider, permissionMode, json, live = process.stdout.isTTY } = options;
  const text = prompt === "-" ? await readAll(process.stdin) : prompt;
  // A reader such as `head` may leave early.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const reporter = new Reporter(Boolean(live) && !json);
  let session: Session | undefined;
  let signalCode: number | undefined;
  let result: TurnResult;
  const ending = new AbortController();
  void endRequested().then((code) => {
    signalCode = code;
    ending.abort(new ProblemError("stopped", "Stopped."));
    return session?.runner.stop();
  });
  try {
    const placed = options.worktree
      ? await (await import("../sessions/worktrees/create.ts")).createWorktree(cwd ?? ".", undefined, ending.signal)
      : undefined;
    const branch = placed?.worktree ? `, on the branch ${placed.worktree.branch}` : "";
    if (placed) reporter.warn(`Working in ${placed.cwd}${branch}.`);
    const opened = openHeadless(
      { cwd, resume, continueLast: options.continue, placed },
      { overrides: { model, provider, permissionMode }, oneTurn: true },
    );
    session = opened;
    for (const { message } of settingsWarnings(opened.settings)) reporter.warn(message);
    if (options.agent)
      await opened.configure({ model: { provider: agentProvider(options.agent), model: model ?? AGENTS_OWN_MODEL } });
    opened.feed.listen((event) => reporter.show(event));
    ending.signal.throwIfAborted();
    await opened.pluginLoader.ready;
    for (const { message } of opened.pluginLoader.problems) reporter.warn(message);
    if (signalCode) throw new ProblemError("stopped", "Stopped.");
    result = await runTurn(opened, { text });
  } catch (error) {
    result = { text: "", usage: noUsage, problem: toProblem(error) };
  }

  await session?.dispose();

  const { problem, ...answer } = result;
  if (json) {
    const sessionId = session?.transcript.stored ? session.id : null;
    console.log(JSON.stringify({ sessionId, cwd: session?.cwd ?? null, ...answer, error: problem }));
  } else reporter.finish(answer.text);
  if (problem) reporter.warn(problem.message);
  await exit(signalCode ?? (problem ? FAILED : 0));
}
