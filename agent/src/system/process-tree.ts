import { type ChildProcessByStdio, execFile, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "./files.ts";
import { guardGroup, startGuard } from "./process-guard.ts";
import { anyRunning, groupsUnder } from "./process-table.ts";
import { findShell } from "./shell.ts";
import { atMost } from "./waiting.ts";

/**
 * Runs the command with stdout and stderr on one real pipe: Node offers only sockets, on which Linux cannot open
 * /dev/stderr. `cat` lives as long as any daemon holds that pipe, so the exit code comes on the wrapper's stderr.
 * The command travels in a variable, because Git Bash rewrites the backslashes in its arguments.
 */
const WRAPPER = [
  'set -- "$WAVEDECK_COMMAND"',
  "unset WAVEDECK_COMMAND",
  'echo "group $$" >&2',
  '{ "$0" -c "$1" 2>&1 3>&-; echo "exit $?" >&3; } 3>&2 2>/dev/null | ' +
    '{ trap "" TERM; PATH=$PATH:/usr/bin:/bin; exec cat 2>/dev/null; }',
].join("; ");

/** How long the last output may take while something still holds the pipe. */
export const DRAIN_MS = 200;
/** How long a process may clean up before it is killed. */
const GRACE_MS = 500;
const GRACE_CHECK_MS = 25;
const LEFTOVER_CHECK_MS = 2000;

const windows = process.platform === "win32";

export function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

export async function killGroups(leader: number): Promise<void> {
  const groups = groupsUnder(leader);
  for (const group of groups) signalGroup(group, "SIGTERM");
  const deadline = performance.now() + GRACE_MS;
  do await sleep(GRACE_CHECK_MS);
  while (performance.now() < deadline && anyRunning(groups));
  for (const group of [...groups, ...groupsUnder(leader)]) signalGroup(group, "SIGKILL");
}

/** A shell command and all that it starts, with no terminal and no input. */
export class ProcessTree {
  /** The shell's exit code, once it has ended and its output is delivered. Undefined if the whole group was killed. */
  readonly ended: Promise<number | undefined>;
  /** Settles once nothing of the tree is known to run. */
  readonly gone: Promise<void>;
  private readonly shell: string;
  private readonly child: ChildProcessByStdio<null, Readable, Readable>;
  private readonly closed: Promise<unknown>;
  /** Git Bash numbers its processes itself, so on Windows this is what the wrapper reports. */
  private readonly group: Promise<number | undefined>;
  private isGone = false;
  private killing?: Promise<void>;

  constructor(command: string, cwd: string, env: Readonly<NodeJS.ProcessEnv>, onOutput: (text: string) => void) {
    this.shell = findShell(env);
    startGuard(this.shell);
    this.child = this.start(command, cwd, env);
    const failed = new Promise<Error>((resolve) => this.child.on("error", resolve));
    const release = !windows && this.child.pid ? guardGroup(this.child.pid) : undefined;
    this.closed = new Promise((resolve) => this.child.on("close", resolve));
    this.child.stdout.setEncoding("utf8").on("data", onOutput);

    const reports = createInterface(this.child.stderr);
    const reported = (name: string): Promise<number | undefined> =>
      new Promise((resolve) => {
        reports.on("line", (line) => line.startsWith(`${name} `) && resolve(Number(line.slice(name.length))));
        reports.on("close", resolve);
      });
    this.group = windows ? reported("group") : Promise.resolve(this.child.pid);
    const guarded = this.group.then((group) => release ?? (group ? guardGroup(group) : undefined));

    this.ended = Promise.race([failed, reported("exit")]).then(async (code) => {
      if (code instanceof Error) throw code;
      await this.killing;
      await atMost(DRAIN_MS, this.closed);
      // A daemon's output is read and dropped, so that it neither blocks nor dies of SIGPIPE.
      this.child.stdout.off("data", onOutput);
      for (const handle of [this.child, this.child.stdout as Socket, this.child.stderr as Socket]) handle.unref();
      return code;
    });
    this.gone = this.closed.then(async () => {
      while (!windows && this.child.pid && signalGroup(this.child.pid, 0)) {
        await sleep(LEFTOVER_CHECK_MS, undefined, { ref: false });
      }
      this.isGone = true;
      (await guarded)?.();
    });
  }

  kill(): Promise<void> {
    this.killing ??= this.group.then(async (group) => {
      if (group && !this.isGone) await (windows ? this.killOnWindows(group) : killGroups(group));
    });
    return this.killing;
  }

  private start(command: string, cwd: string, env: Readonly<NodeJS.ProcessEnv>): typeof this.child {
    try {
      return spawn(this.shell, ["-c", WRAPPER, this.shell], {
        cwd,
        env: { ...env, WAVEDECK_COMMAND: command },
        detached: !windows,
        stdio: ["ignore", "pipe", "pipe"],
        windowsHide: true,
      });
    } catch (error) {
      if (errorCode(error) !== "E2BIG") throw error;
      throw new Error("The command is longer than the system allows. Put it in a file and run that.");
    }
  }

  /** taskkill follows Windows' own parent links, which Git Bash breaks whenever it starts one of its programs. */
  private async killOnWindows(group: number): Promise<void> {
    const script = `kill -s KILL -- -${group} & taskkill //T //F //PID ${this.child.pid}; wait`;
    await new Promise((resolve) => execFile(this.shell, ["-c", script], { windowsHide: true }, resolve));
  }
}
