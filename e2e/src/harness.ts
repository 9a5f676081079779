import { readFileSync } from "node:fs";
import "vscode-jsonrpc/node";
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { Client } from "@wavedeck/protocol";
import { type Message, StreamMessageReader } from "vscode-jsonrpc/node";

export const repositoryRoot = join(import.meta.dirname, "../..");
export const builtAgent = join(repositoryRoot, "dist/wavedeck.js");

export type Env = Record<string, string | undefined>;

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  process: ChildProcessWithoutNullStreams;
  /** Resolves when the process has ended. */
  kill(signal?: NodeJS.Signals): Promise<void>;
}

/** A home and a project of their own, and the built agent run inside them with none of the user's environment. */
export class Sandbox {
  readonly root = realpathSync.native(mkdtempSync(join(tmpdir(), "wavedeck-")));
  readonly home = join(this.root, "home");
  readonly project = join(this.root, "project");
  readonly userSettings = join(this.home, ".wave/settings.json");
  readonly env: Env;
  private readonly started: Running[] = [];

  constructor(env: Env = {}) {
    mkdirSync(this.home);
    mkdirSync(this.project);
    const { PATH, SystemRoot } = process.env;
    // Auto memory asks the model after each turn, and would take the steps that are scripted for the next.
    const fixed = { LANG: "en_US.UTF-8", WAVE_DISABLE_AUTO_MEMORY: "1" };
    this.env = { PATH, SystemRoot, HOME: this.home, USERPROFILE: this.home, ...fixed, ...env };
  }

  /** Points the agent at a model server through the environment. */
  connect(server: { url: string }, model = "scripted-1"): void {
    Object.assign(this.env, { WAVE_BASE_URL: server.url, WAVE_MODEL: model });
  }

  /** Writes files under the project, or under another folder. */
  write(files: Record<string, string | Uint8Array>, folder = this.project): void {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
  }

  writeSettings(settings: object): void {
    this.write({ ".wave/settings.json": JSON.stringify(settings, null, 2) }, this.home);
  }

  transcriptPath(sessionId: string): string {
    return join(this.home, ".wave/deck/sessions", `${sessionId}.jsonl`);
  }

  /** Starts any program in the project. */
  spawn(command: string, args: string[], env: Env = {}): Running {
    const child = spawn(command, args, { cwd: this.project, env: { ...this.env, ...env } });
    const ended = once(child, "exit");
    // The program may end before it has read its input.
    child.stdin.on("error", () => {});
    const running: Running = {
      process: child,
      async kill(signal = "SIGTERM") {
        child.kill(signal);
        await ended;
      },
    };
    this.started.push(running);
    return running;
  }

  start(args: string[], env?: Env): Running {
    return this.spawn(process.execPath, [builtAgent, ...args], env);
  }

  /** Runs a `wavedeck` command to its end. */
  cli(args: string[], { env, input }: { env?: Env; input?: string } = {}): Promise<Finished> {
    const running = this.start(args, env);
    running.process.stdin.end(input);
    return finished(running);
  }

  /** Starts `wavedeck serve`, on a free port unless one is given, with `folder` picked if one is given. */
  async serve({
    folder,
    port = 0,
    more = [],
  }: {
    folder?: string;
    port?: number;
    more?: string[];
  } = {}): Promise<Running & { url: string; port: number }> {
    const running = this.start(["serve", ...(folder ? [folder] : []), "--no-open", "--port", String(port), ...more]);
    const complaints = text(running.process.stderr);
    for await (const url of createInterface(running.process.stdout))
      return { ...running, url, port: Number(new URL(url).port) };
    throw new Error(`wavedeck serve ended: ${await complaints}`);
  }

  /** Starts `wavedeck stdio` and connects to it. */
  stdio(env?: Env): Running & { client: Client } {
    return withClient(this.start(["stdio"], env));
  }

  async dispose(): Promise<void> {
    await Promise.all(this.started.map((running) => running.kill("SIGKILL")));
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function withClient(running: Running): Running & { client: Client } {
  const { stdin, stdout, stderr } = running.process;
  const client = new Client((json) => void stdin.write(`Content-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}`));
  const reader = new StreamMessageReader(stdout);
  reader.partialMessageTimeout = 0;
  reader.listen((message: Message) => client.receive(JSON.stringify(message)));
  stderr.pipe(process.stderr, { end: false });
  running.process.on("close", () => client.close());
  return { ...running, client };
}

export async function finished({ process: child }: Running): Promise<Finished> {
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code, stdout, stderr };
}

/** In a container, nothing may reap an orphan, so a zombie counts as ended. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
