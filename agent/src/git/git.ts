import { execFile } from "node:child_process";
import { dirname } from "node:path";
import { ProblemError } from "@wavedeck/protocol";

const MOST_OUTPUT = 1024 * 1024 * 1024;

export interface PlumbingOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
  signal?: AbortSignal;
  /** Exit codes that are an answer rather than a failure. */
  accept?(code: number): boolean;
}

/** Set by git for its hooks, they would turn our commands on another repository. */
const LOCATING = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;

export const gitEnvironment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !LOCATING.test(name)));

/** For what simple-git cannot do: feed input, return bytes, and answer without its pause after a silent command. */
export function plumbing(
  folder: string,
  args: string[],
  { input, env, signal, accept }: PlumbingOptions = {},
): Promise<{ output: Buffer; code: number }> {
  // Windows looks for a program in the current folder first, so that must not be the project.
  const options = {
    cwd: dirname(process.execPath),
    env: { ...gitEnvironment(), ...env },
    signal,
    maxBuffer: MOST_OUTPUT,
    windowsHide: true,
  };
  return new Promise((resolve, reject) => {
    const child = execFile(
      "git",
      ["-C", folder, ...args],
      { ...options, encoding: "buffer" },
      (error, output, complaint) => {
        const code = error?.code ?? 0;
        if (!error || (typeof code === "number" && accept?.(code))) resolve({ output, code: Number(code) });
        else reject(code === "ENOENT" ? noGit() : gitProblem(String(complaint).trim() || error.message));
      },
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}

const noGit = (): ProblemError => new ProblemError("notFound", "git is not installed.");

export const gitProblem = (message: string): ProblemError => new ProblemError("git", message.slice(0, 2000));

/** The members of output that `-z` asked for. */
export const records = (output: string | Buffer): string[] => String(output).split("\0").filter(Boolean);

/** Runs git and returns its output without the last newline. Any exit code but 0 is a failure. */
export async function git(folder: string, ...args: string[]): Promise<string> {
  const [{ simpleGit }, { findProgram }] = await Promise.all([import("simple-git"), import("../system/programs.ts")]);
  const binary = findProgram("git");
  if (!binary) throw noGit();
  try {
    const repository = simpleGit(folder, {
      binary,
      // Otherwise it refuses a path with brackets, such as Program Files (x86).
      unsafe: { allowUnsafeCustomBinary: true },
      errors: (error, { exitCode, stdErr, stdOut }) =>
        error ?? (exitCode === 0 ? undefined : Buffer.concat([...stdErr, ...stdOut])),
    });
    return (await repository.raw(args)).replace(/\n$/, "");
  } catch (error) {
    const { message } = error as Error;
    throw gitProblem(message.trim() || `git ${args[0]} failed.`);
  }
}

/** For a question to which git says no by failing. */
export const tryGit = (folder: string, ...args: string[]): Promise<string | undefined> =>
  git(folder, ...args).catch(() => undefined);
