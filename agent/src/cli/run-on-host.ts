import { text as readAll } from "node:stream/consumers";
import { StringDecoder } from "node:string_decoder";
import { ProblemError, toProblem } from "@wavedeck/protocol";
import { addressOf, tidyHost } from "../remote/address.ts";
import { enter } from "../remote/enter.ts";
import { SSH_FAILED } from "../remote/failures.ts";
import { knownHosts } from "../remote/known-hosts.ts";
import type { Order } from "../remote/launch.ts";
import { RemoteShell } from "../remote/shell.ts";
import { noUsage } from "../transcripts/state.ts";
import { endRequested, exit, FAILED } from "./exit.ts";
import { printable, Reporter } from "./reporter.ts";
import type { RunOptions } from "./run.ts";

/** How long the host gets to stop the turn and say so. */
const STOP_MS = 10_000;

/** Runs the same command on the host, and passes on its output and its exit code. */
export async function runOnHost(prompt: string, typed: string, options: RunOptions): Promise<void> {
  const input = prompt === "-" ? await readAll(process.stdin) : prompt;
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const { isTTY } = process.stdout;
  const flags = Object.entries({ ...options, ...(isTTY && { live: true }) }).map(([key, value]) => {
    const flag = `--${key.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
    return value === true ? flag : `${flag}=${value}`;
  });
  const cancel = new AbortController();
  let stop = (): void => cancel.abort();
  let signalCode: number | undefined;
  void endRequested().then((code) => {
    signalCode = code;
    stop();
  });

  let printed = false;
  try {
    const shell = await reach(tidyHost(typed), cancel.signal);
    const { stdin, stderr } = shell.process;
    stdin.write(`${JSON.stringify({ args: ["run", ...flags, "-"], input } satisfies Order)}\n`);
    stop = () => {
      stdin.end();
      setTimeout(() => cancel.abort(), STOP_MS);
    };
    stderr.on("data", (text: string) => process.stderr.write(printable(text)));
    const decoder = new StringDecoder();
    for await (const chunk of shell.output()) {
      printed ||= chunk.length > 0;
      process.stdout.write(isTTY ? printable(decoder.write(chunk)) : chunk);
    }
    const code = await shell.ended;
    if (code === null || code === SSH_FAILED) throw await shell.failure();
    await exit(signalCode ?? code);
  } catch (error) {
    cancel.abort();
    const problem = toProblem(signalCode ? new ProblemError("stopped", "Stopped.") : error);
    if (options.json && !printed)
      console.log(JSON.stringify({ sessionId: null, cwd: null, text: "", usage: noUsage, error: problem }));
    new Reporter(false).warn(problem.message);
    await exit(signalCode ?? FAILED);
  }
}

async function reach(host: string, signal: AbortSignal): Promise<RemoteShell> {
  const shell = new RemoteShell(addressOf(host, (await knownHosts()).get(host) ?? "typed"), signal);
  const offer = await enter(shell, {
    purpose: "run",
    signal,
    onStage: (stage) => stage === "copying" && process.stderr.isTTY && console.error(`Copying Wavedeck to ${host}…`),
  });
  if (!offer) return shell;
  throw new ProblemError(
    "hostSetup",
    `${host} has ${offer.found ? `only Node.js ${offer.found}` : "no Node.js"}, and Wavedeck needs 26 or later. Install it there, or pick the host in the interface, which offers to.`,
  );
}
