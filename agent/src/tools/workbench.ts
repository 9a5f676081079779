import { hash } from "node:crypto";
import type { Job } from "@wavedeck/protocol";
import type { Command } from "./shell/command.ts";

export interface WorkbenchOptions {
  /** Where long output is kept. It is created on first use. */
  outputFolder: string;
  /** Gets the jobs that still run, whenever one starts or ends. */
  onJobs(jobs: Job[]): void;
}

type Owned = Pick<Command, "tree"> & { stop(): Promise<void> };

const digest = (bytes: Uint8Array): string => hash("sha256", bytes, "base64");

/** What a session's tools share: the file contents that the model has seen, and the processes that it has started. */
export class Workbench {
  readonly outputFolder: string;
  /** What hooks have exported for the session's commands. */
  readonly variables: Record<string, string> = {};
  private readonly onJobs: WorkbenchOptions["onJobs"];
  private readonly seen = new Map<string, string>();
  private readonly alive = new Set<Owned>();
  private readonly news: string[] = [];
  private readonly jobs = new Map<string, Command>();
  private readonly reported = new WeakSet<Command>();
  private readonly warnings = new Set<string>();
  private disposed = false;

  constructor(options: WorkbenchOptions) {
    this.outputFolder = options.outputFolder;
    this.onJobs = options.onJobs;
  }

  markSeen(realPath: string, bytes: Uint8Array): void {
    this.seen.set(realPath, digest(bytes));
  }

  knowledgeOf(realPath: string, bytes: Uint8Array): "unread" | "stale" | "current" {
    const seen = this.seen.get(realPath);
    if (seen === undefined) return "unread";
    return seen === digest(bytes) ? "current" : "stale";
  }

  forgetFiles(): void {
    this.seen.clear();
  }

  /** Shares the processes. What files it has seen is its own, and news of jobs is left to the main conversation. */
  forSubagent(): Workbench {
    return Object.assign(Object.create(this), { seen: new Map(), takeJobNews: () => [] });
  }

  /** Starts a command whose processes end with the workbench at the latest. */
  own<T extends Owned>(start: () => T): T {
    if (this.disposed) throw new Error("The session is closed.");
    const command = start();
    this.alive.add(command);
    void command.tree.gone.then(() => this.alive.delete(command));
    return command;
  }

  addJob(command: Command): void {
    this.jobs.set(command.id, command);
    this.publishJobs();
    void command.ended.then(() => this.publishJobs());
  }

  job(id: string): Command {
    const job = this.jobs.get(id);
    if (job) return job;
    const running = this.runningJobs().map((each) => each.id);
    throw new Error(
      `There is no job ${id}; jobs do not outlast a restart. Running now: ${running.join(", ") || "none"}.`,
    );
  }

  async stopJob(id: string): Promise<void> {
    await this.jobs.get(id)?.stop();
  }

  /** The job's state in a sentence, for the model: an end told this way is no longer news. */
  report(job: Command): string {
    if (job.ending) this.reported.add(job);
    return `Background job ${job.id} (${job.label}) ${job.ending?.summary ?? "is running"}.`;
  }

  /** For a warning that the user is to see once. */
  isFirstTime(warning: string): boolean {
    return !this.warnings.has(warning) && Boolean(this.warnings.add(warning));
  }

  /** For the model's next request, whenever that is. */
  tell(news: string): void {
    this.news.push(news);
  }

  takeJobNews(): string[] {
    const ended = [...this.jobs.values()].filter((job) => job.ending && !this.reported.has(job));
    return [...ended.map((job) => this.report(job)), ...this.news.splice(0)];
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    await Promise.all([...this.alive].map((command) => command.stop()));
  }

  runningJobs(): Job[] {
    return [...this.jobs.values()].filter((job) => !job.ending).map(({ id, line }) => ({ id, command: line }));
  }

  private publishJobs(): void {
    this.onJobs(this.runningJobs());
  }
}
