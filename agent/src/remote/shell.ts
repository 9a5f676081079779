import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { homedir } from "node:os";
import { ProblemError } from "@wavedeck/protocol";
import { findProgram } from "../system/programs.ts";
import type { Address } from "./address.ts";
import { failureOf } from "./failures.ts";
import { MARK } from "./layout.ts";

const KEPT_CHARS = 8192;
const ANSWER_MS = 45_000;
const LINGER_MS = 2000;
const UPLOAD_MS = 30 * 60_000;

const windows = process.platform === "win32";

/** `sh` on a host, over one connection: it runs our scripts, and at last becomes the program that we came for. */
export class RemoteShell {
  readonly process: ChildProcessWithoutNullStreams;
  readonly ended: Promise<number | null>;
  private readonly chunks: AsyncIterator<Buffer>;
  private unread: Buffer = Buffer.alloc(0);
  private complaints = "";
  private noise = "";
  private cause?: ProblemError;

  constructor(
    readonly address: Address,
    signal: AbortSignal,
  ) {
    signal.throwIfAborted();
    const program = findProgram(address.program);
    if (!program) throw new ProblemError("programMissing", `There is no ${address.program} on the PATH. Install it.`);
    this.process = spawn(program, address.args, {
      cwd: homedir(),
      // A jump host's ssh does not inherit BatchMode. Without a terminal or a dialog it cannot prompt either.
      detached: !windows,
      env: { ...process.env, SSH_ASKPASS_REQUIRE: "never", WSL_UTF8: "1" },
      windowsHide: true,
    });
    const { stdin, stdout, stderr } = this.process;
    this.chunks = stdout[Symbol.asyncIterator]();
    const complain = (text: string): void => {
      this.complaints = (this.complaints + text).slice(-KEPT_CHARS);
    };
    stdin.on("error", () => {});
    stderr.setEncoding("utf8").on("data", complain);
    const abort = (): void => this.close();
    signal.addEventListener("abort", abort);
    this.process.on("error", ({ message }) => complain(message));
    // A shared connection or a proxy can outlive ssh, and hold its pipes open.
    this.process.on("exit", () => setTimeout(() => [stdout.destroy(), stderr.destroy()], LINGER_MS).unref());
    this.ended = new Promise((resolve) => this.process.on("close", resolve));
    void this.ended.then(() => signal.removeEventListener("abort", abort));
    stdin.write(`umask_was=$(umask); umask 077; cd; say() { printf '\\n${MARK}%s\\n' "$*"; }\n`);
  }

  /** Starts a script, which answers with `say`. It is parsed whole before it runs, and a failure ends the shell. */
  start(script: string): void {
    this.process.stdin.write(`{ set -e\n${script}\n}\n`);
  }

  /** The next thing said. */
  async hear(patience = ANSWER_MS): Promise<string> {
    const late = `${this.address.host} did not answer within ${patience / 1000} s.`;
    using _limit = setTimeout(() => this.close(new ProblemError("hostUnreachable", late)), patience);
    for (;;) {
      const line = await this.line();
      if (line.startsWith(MARK)) return line.slice(MARK.length);
      this.noise = `${this.noise}\n${line}`.slice(-KEPT_CHARS);
    }
  }

  /** Runs a script to its end, and returns what it said. */
  async run(script: string): Promise<string[]> {
    this.start(`${script}\nsay done`);
    const said: string[] = [];
    for (let word = await this.hear(); word !== "done"; word = await this.hear()) said.push(word);
    return said;
  }

  /** Unpacks a gzipped archive into the folder that a shell word names, without the archive's own top folder. */
  async unpack(archive: Buffer, folder: string, member = ""): Promise<void> {
    this.start(`mkdir -p ${folder}; say ready; head -c ${archive.length} > ${folder}/archive; say received`);
    // Any sooner, and the shell could read the bytes as part of its script.
    await this.hear();
    this.process.stdin.write(archive);
    await this.hear(UPLOAD_MS);
    await this.run(`(cd ${folder}; tar -xozf archive --strip-components=1 ${member}; rm archive)`);
  }

  /** All further output, once the shell has become another program. */
  async *output(): AsyncGenerator<Buffer> {
    this.complaints = "";
    this.noise = "";
    yield this.unread;
    for (let chunk = await this.chunk(); chunk; chunk = await this.chunk()) yield chunk;
  }

  async failure(): Promise<ProblemError> {
    const code = await this.ended;
    return this.cause ?? failureOf(this.address, code, this.complaints.trim() || this.noise);
  }

  close(cause?: ProblemError): void {
    this.cause ??= cause;
    const { pid, exitCode, signalCode, stdin } = this.process;
    stdin.destroy();
    if (pid === undefined || exitCode !== null || signalCode !== null) return;
    try {
      // The group holds a ProxyCommand too.
      process.kill(windows ? pid : -pid);
    } catch {
      // It has just ended.
    }
  }

  private async chunk(): Promise<Buffer | undefined> {
    return (await this.chunks.next().catch(() => undefined))?.value;
  }

  private async line(): Promise<string> {
    while (!this.unread.includes("\n")) {
      const chunk = await this.chunk();
      if (!chunk) throw await this.failure();
      this.unread = Buffer.concat([this.unread.subarray(-KEPT_CHARS), chunk]);
    }
    const end = this.unread.indexOf("\n");
    const line = this.unread.toString("utf8", 0, end);
    this.unread = this.unread.subarray(end + 1);
    return line;
  }
}
