import { type ChildProcessWithoutNullStreams, execFile } from "node:child_process";
import { spawn } from "cross-spawn";
import { guardGroup, startGuard } from "./process-guard.ts";
import { DRAIN_MS, killGroups } from "./process-tree.ts";
import { launchEnv } from "./programs.ts";
import { atMost } from "./waiting.ts";

const windows = process.platform === "win32";

/** A program that we talk to on its standard streams. All that it starts ends with it, and it ends with us. */
export class Child {
  readonly stdin: ChildProcessWithoutNullStreams["stdin"];
  readonly stdout: ChildProcessWithoutNullStreams["stdout"];
  readonly stderr: ChildProcessWithoutNullStreams["stderr"];
  /** How it ended, as in "exited with code 1", once its output has been read. */
  readonly ended: Promise<string>;
  readonly pid?: number;
  private readonly release?: () => void;
  private killing?: Promise<void>;

  /** `program` is a full path. On Windows it may be one of the .cmd files that npm installs, which Node does not run. */
  constructor(program: string, args: string[], { cwd, env }: { cwd: string; env: Readonly<NodeJS.ProcessEnv> }) {
    const child = spawn(program, args, { cwd, env: launchEnv(env), detached: !windows, windowsHide: true });
    ({ stdin: this.stdin, stdout: this.stdout, stderr: this.stderr, pid: this.pid } = child);
    if (!windows && this.pid) {
      startGuard("/bin/sh");
      this.release = guardGroup(this.pid);
    }
    const closed = new Promise((resolve) => child.on("close", resolve));
    this.ended = new Promise((resolve) => {
      child.on("error", ({ message }) => resolve(`could not be started: ${message}`));
      child.on("exit", async (code, signal) => {
        await atMost(DRAIN_MS, closed);
        resolve(signal ? `was killed by ${signal}` : `exited with code ${code}`);
      });
    });
  }

  kill(): Promise<void> {
    this.killing ??= this.killTree().finally(() => {
      for (const stream of [this.stdin, this.stdout, this.stderr]) stream.destroy();
      this.release?.();
    });
    return this.killing;
  }

  private async killTree(): Promise<void> {
    const { pid } = this;
    if (!pid) return;
    if (!windows) return killGroups(pid);
    await new Promise((resolve) =>
      execFile(
        `${process.env.SystemRoot}\\System32\\taskkill.exe`,
        ["/T", "/F", "/PID", `${pid}`],
        { windowsHide: true },
        resolve,
      ),
    );
  }
}
