import { type ChildProcess, fork } from "node:child_process";
import { addAbortListener } from "node:events";
import { type ProblemCode, ProblemError } from "@wavedeck/protocol";
import {
  CancellationTokenSource,
  createMessageConnection,
  IPCMessageReader,
  IPCMessageWriter,
  type MessageConnection,
  type ResponseError,
} from "vscode-jsonrpc/node";
import type { Job, jobs } from "./jobs.ts";

type Jobs = typeof jobs;
type ProgressOf<Name extends keyof Jobs> = Parameters<Jobs[Name]>[1] extends Job<infer Progress> ? Progress : never;

const IDLE_MS = 60_000;
/** Under `npm run dev` the agent runs from its source. */
const ENTRY = import.meta.url.endsWith(".ts") ? "worker.ts" : "wavedeck.js";

/**
 * Histories are read in a process of their own: a huge file, a locked database or a crash in SQLite then costs no
 * session a millisecond, and the memory comes back when it has been idle.
 */
class Worker {
  readonly connection: MessageConnection;
  readonly running = new Map<number, ((progress: never) => void) | undefined>();
  idle?: NodeJS.Timeout;
  private readonly child: ChildProcess;

  constructor() {
    const execArgv = ENTRY.endsWith(".ts") ? process.execArgv : [];
    this.child = fork(new URL(ENTRY, import.meta.url), ["history-worker"], {
      execArgv,
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.child.on("error", () => this.end()).on("exit", () => this.end());
    this.connection = createMessageConnection(new IPCMessageReader(this.child), new IPCMessageWriter(this.child));
    this.connection.onNotification("progress", ({ id, progress }: { id: number; progress: never }) =>
      this.running.get(id)?.(progress),
    );
    this.connection.listen();
  }

  end(): void {
    if (current === this) current = undefined;
    this.connection.dispose();
    this.child.kill();
  }
}

let current: Worker | undefined;
let lastId = 0;

export async function runJob<Name extends keyof Jobs>(
  name: Name,
  params: Parameters<Jobs[Name]>[0],
  signal: AbortSignal,
  onProgress?: (progress: ProgressOf<Name>) => void,
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  signal.throwIfAborted();
  current ??= new Worker();
  const worker = current;
  const id = ++lastId;
  const source = new CancellationTokenSource();
  const cancel = (): void => {
    worker.running.set(id, undefined);
    source.cancel();
  };
  clearTimeout(worker.idle);
  worker.running.set(id, onProgress);
  using _stop = addAbortListener(signal, cancel);
  try {
    return await worker.connection.sendRequest<never>(name, { id, params }, source.token);
  } catch (error) {
    const { data: code, message } = error as ResponseError<ProblemCode>;
    throw code
      ? new ProblemError(code, message)
      : new ProblemError("internal", "The history reader ended unexpectedly.");
  } finally {
    worker.running.delete(id);
    if (worker.running.size === 0) worker.idle = setTimeout(() => worker.end(), IDLE_MS).unref();
  }
}
