import { toProblem } from "@wavedeck/protocol";
import { unlessAborted } from "../../system/waiting.ts";
import { announceServerChange } from "../servers/pool.ts";
import { Documents } from "./documents.ts";
import { type Launch, languageOf } from "./launch.ts";
import { Link } from "./link.ts";

const MOST_RESTARTS = 3;

interface Running {
  link: Link;
  documents: Documents;
}

/** One language server. It starts on first use, and after a crash on the next use, a few times over. */
export class LanguageServer {
  status: "idle" | "connecting" | "connected" | "failed" = "idle";
  problem?: string;
  private link?: Link;
  private running?: Promise<Running>;
  private failures = 0;
  private closed = false;

  constructor(readonly launch: Launch) {}

  /** Gives the server once it has the file as it is on disk. */
  async about(path: string, signal: AbortSignal): Promise<Running> {
    const { restartOnCrash = true, maxRestarts = MOST_RESTARTS } = this.launch.config;
    if (this.closed || this.failures > (restartOnCrash ? maxRestarts : 0))
      throw new Error(`${this.problem ?? "It has ended."} The user can restart it under /mcp.`);
    this.running ??= this.start();
    const running = await unlessAborted(signal, this.running);
    await running.documents.sync(path, languageOf(this.launch.config, path) ?? this.launch.name);
    return running;
  }

  async restart(): Promise<void> {
    await this.stop();
    this.failures = 0;
    if (this.closed) return;
    this.running ??= this.start();
    this.running.catch(() => {});
  }

  close(): Promise<void> {
    this.closed = true;
    return this.stop();
  }

  private async start(): Promise<Running> {
    this.report("connecting");
    let link: Link | undefined;
    try {
      // So that `running` is set by the time that a failure clears it.
      await Promise.resolve();
      link = new Link(this.launch);
      this.link = link;
      const documents = new Documents(link);
      void link.process.ending.then((ending) => this.fail(link, ending));
      await link.initialize();
      this.report("connected");
      return { link, documents };
    } catch (error) {
      this.fail(link, toProblem(error).message);
      throw error;
    }
  }

  private fail(link: Link | undefined, cause: string): void {
    if (link !== this.link) return;
    this.failures++;
    this.report("failed", cause);
    void this.stop();
  }

  private async stop(): Promise<void> {
    const { link } = this;
    this.link = undefined;
    this.running = undefined;
    await (this.status === "connected" ? link?.close() : link?.process.kill());
  }

  private report(status: LanguageServer["status"], problem?: string): void {
    this.status = status;
    this.problem = problem;
    announceServerChange();
  }
}
