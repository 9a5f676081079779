import { createRequire } from "node:module";
import type * as Pty from "@lydell/node-pty";
import type { Result } from "@wavedeck/protocol";
import { launchEnv } from "../system/programs.ts";
import type { Launch } from "./launch.ts";

const MOST_UNREAD = 256 * 1024;
/** For a program that ignores the hang-up. */
const GRACE_MS = 2000;

/** A program on a pseudo-terminal. */
export class Terminal {
  private readonly pty: Pty.IPty;
  private unread = "";
  private exitCode?: number;
  private readonly readers: (() => void)[] = [];

  constructor({ cwd, program, args }: Launch) {
    const { spawn }: typeof Pty = createRequire(import.meta.url)("@lydell/node-pty");
    // A login over SSH may set no locale, and a shell then garbles all but ASCII.
    const locale = process.platform === "linux" && { LANG: "C.UTF-8" };
    const env = { ...locale, ...launchEnv(), COLORTERM: "truecolor" };
    this.pty = spawn(program, args, { cwd, name: "xterm-256color", env });
    this.pty.onData((data) => {
      this.unread += data;
      if (this.unread.length > MOST_UNREAD) this.pty.pause();
      this.wake();
    });
    this.pty.onExit(({ exitCode, signal }) => {
      this.exitCode = signal ? 128 + signal : exitCode;
      this.wake();
    });
  }

  async read(): Promise<Result<"terminal/read">> {
    if (!this.unread && this.exitCode === undefined) await new Promise<void>((resolve) => this.readers.push(resolve));
    const data = this.unread;
    this.unread = "";
    this.pty.resume();
    return { data, exitCode: this.exitCode };
  }

  write(data: string): void {
    if (this.exitCode === undefined) this.pty.write(data);
  }

  resize(columns: number, rows: number): void {
    if (this.exitCode === undefined) this.pty.resize(columns, rows);
  }

  /** Hangs up, as closing a terminal's window does. */
  close(): void {
    if (this.exitCode !== undefined) return;
    this.pty.kill();
    if (process.platform === "win32") return;
    setTimeout(() => this.killGroup(), GRACE_MS).unref();
  }

  /** A CLI is often a launcher and a child, and either may be the one that stays. */
  private killGroup(): void {
    try {
      process.kill(-this.pty.pid, "SIGKILL");
    } catch {
      // All have ended.
    }
  }

  private wake(): void {
    for (const resolve of this.readers.splice(0)) resolve();
  }
}
