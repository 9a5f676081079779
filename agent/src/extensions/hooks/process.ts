import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { toProblem } from "@wavedeck/protocol";
import { quote } from "shlex";
import stripAnsi from "strip-ansi";
import type { Env } from "../../settings/types.ts";
import { readText } from "../../system/files.ts";
import { scratchFolder } from "../../system/folder.ts";
import { ProcessTree } from "../../system/process-tree.ts";
import type { HookHost } from "./fire.ts";

export const MOST_BYTES = 1024 * 1024;
const SIZE_CHECK_MS = 100;
const TOO_MUCH: Cut = { outcome: "failed", text: "It printed more than 1 MiB." };
const STOPPED: Cut = { outcome: "stopped", text: "" };

export interface Launch {
  command: string;
  env: Env;
  input: string;
  seconds: number;
}

export interface Exit {
  code?: number;
  stdout: string;
  stderr: string;
  /** Why it did not end by itself. */
  cut?: Cut;
}

interface Cut {
  outcome: "failed" | "timedOut" | "stopped";
  text: string;
}

export const timedOut = (seconds: number): Cut => ({ outcome: "timedOut", text: `It was ended after ${seconds} s.` });

/** Never rejects. */
export async function runProcess(host: HookHost, launch: Launch): Promise<Exit> {
  try {
    using folder = scratchFolder("hook");
    return await runIn(folder.path, host, launch);
  } catch (error) {
    const text = `It could not start: ${toProblem(error).message}`;
    return { stdout: "", stderr: "", cut: { outcome: "failed", text } };
  }
}

/** Input and answer are files: a script can open them as /dev/stdin, and no daemon can keep the answer from ending. */
async function runIn(folder: string, host: HookHost, { command, env, input, seconds }: Launch): Promise<Exit> {
  const { cwd, signal, workbench } = host;
  const [stdin, stdout] = [join(folder, "in"), join(folder, "out")];
  writeFileSync(stdin, input);
  let stderr = "";
  let cut: Exit["cut"];
  const start = (): { tree: ProcessTree; stop(): Promise<void> } => ({
    tree: new ProcessTree(`exec <${quote(stdin)} >>${quote(stdout)}; ${command}`, cwd, env, (text) => {
      if (stderr.length <= MOST_BYTES) stderr += text;
    }),
    stop: () => end(STOPPED),
  });
  const { tree } = workbench ? workbench.own(start) : start();

  function end(why: Cut): Promise<void> {
    cut ??= why;
    return tree.kill();
  }
  const flooded = (): boolean => Number(statSync(stdout, { throwIfNoEntry: false })?.size) > MOST_BYTES;
  const stop = (): void => void end(STOPPED);
  using _limit = setTimeout(() => end(timedOut(seconds)), seconds * 1000);
  using _watch = setInterval(() => flooded() && end(TOO_MUCH), SIZE_CHECK_MS);
  signal.addEventListener("abort", stop);
  try {
    const code = await tree.ended;
    if (flooded()) cut ??= TOO_MUCH;
    return { code, cut, stdout: cut ? "" : (readText(stdout) ?? ""), stderr: stripAnsi(stderr) };
  } finally {
    signal.removeEventListener("abort", stop);
  }
}
