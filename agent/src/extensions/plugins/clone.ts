import { addAbortListener } from "node:events";
import { delimiter, isAbsolute } from "node:path";
import { ProblemError } from "@wavedeck/protocol";
import { gitEnvironment, gitProblem } from "../../git/git.ts";
import { ProcessTree } from "../../system/process-tree.ts";
import { describe, type Origin, withoutLogin } from "./origin.ts";

const DEFAULT_TIMEOUT_MS = 120_000;
const COMPLAINT_CHARACTERS = 1500;

/** Unlike `git clone`, this takes a commit as well as a branch or tag. Scripts keep their line ends on Windows. */
const SCRIPT = [
  "git init --quiet --template= .",
  'git remote add origin -- "$PLUGIN_URL"',
  'git fetch --quiet --depth 1 --no-tags origin -- "$PLUGIN_REF"',
  "git -c core.autocrlf=false -c advice.detachedHead=false checkout --quiet FETCH_HEAD",
  "git -c core.autocrlf=false submodule --quiet update --init --recursive --depth 1",
  "rm -rf .git",
].join(" && ");

/**
 * Fills an empty folder with the files of one commit. It runs as a process tree, which has no terminal for ssh to ask
 * on, and ends together with git's helpers.
 */
export async function clone(
  origin: Extract<Origin, { url: string }>,
  root: string,
  signal: AbortSignal,
): Promise<void> {
  signal.throwIfAborted();
  const limit = Math.min(Number(process.env.WAVE_PLUGIN_GIT_TIMEOUT_MS), 2 ** 31 - 1);
  const timeout = limit >= 1 ? Math.round(limit) : DEFAULT_TIMEOUT_MS;
  const env = {
    ...gitEnvironment(),
    // A relative entry would find programs among the fetched files.
    PATH: process.env.PATH?.split(delimiter).filter(isAbsolute).join(delimiter),
    GIT_TERMINAL_PROMPT: "0",
    PLUGIN_URL: origin.url,
    PLUGIN_REF: origin.ref ?? "HEAD",
  };
  let complaint = "";
  const tree = new ProcessTree(SCRIPT, root, env, (text) => {
    complaint = (complaint + text).slice(0, 8 * COMPLAINT_CHARACTERS);
  });
  let late = false;
  const stop = (): void => void tree.kill();
  using _limit = setTimeout(() => {
    late = true;
    stop();
  }, timeout);
  using _stop = addAbortListener(signal, stop);
  const code = await tree.ended;
  if (signal.aborted) throw new ProblemError("stopped", "Fetching was cancelled.");
  if (code === 0) return;
  if (code === 127) throw new ProblemError("programMissing", "git is not installed.");
  const cause = late
    ? `it took more than ${timeout / 1000} s. WAVE_PLUGIN_GIT_TIMEOUT_MS sets this limit.`
    : withoutLogin(complaint).trim().slice(0, COMPLAINT_CHARACTERS);
  throw gitProblem(`Could not fetch ${describe(origin)}: ${cause}`);
}
