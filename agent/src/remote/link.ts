import { setTimeout as sleep } from "node:timers/promises";
import { type LinkStatus, type ProblemError, toProblem } from "@wavedeck/protocol";
import type { Address } from "./address.ts";
import { Connection } from "./connection.ts";
import { enter } from "./enter.ts";
import { readBuild } from "./layout.ts";
import { outwait } from "./other-build.ts";
import { RemoteShell } from "./shell.ts";

const RETRY_MS = [0, 250, 1000, 2000, 4000, 8000, 15_000, 30_000];
/** A link that drops sooner than this does not start the back-off anew. */
const STEADY_MS = 10_000;

let lastLink = 0;

const backOff = (step: number): number => RETRY_MS[step] ?? Math.max(...RETRY_MS);

/** Keeps one host connected until it is stopped, or until only the user can help. */
export class Link {
  status: LinkStatus = { state: "off" };
  /** Set while the state is `connected` or `otherBuild`. */
  connection?: Connection;
  private running?: AbortController;

  constructor(
    private readonly address: Address,
    private readonly onChange: () => void,
  ) {}

  start(installNode = false): void {
    if (["connecting", "connected", "otherBuild"].includes(this.status.state)) return;
    this.running?.abort();
    this.running = new AbortController();
    void this.keep(installNode, this.running.signal);
  }

  stop(): void {
    this.running?.abort();
    this.connection = undefined;
    this.status = { state: "off" };
    this.onChange();
  }

  private async keep(installNode: boolean, signal: AbortSignal): Promise<void> {
    for (let [failures, handovers] = [0, 0]; !signal.aborted;) {
      let connectedAt = Number.POSITIVE_INFINITY;
      const report = (status: LinkStatus, connection?: Connection): void => {
        if (signal.aborted || JSON.stringify(status) === JSON.stringify(this.status)) return;
        if (connection) connectedAt = Math.min(connectedAt, performance.now());
        this.connection = connection;
        this.status = status;
        this.onChange();
      };
      const problem = await this.attempt(installNode, signal, report).catch(toProblem);
      if (this.status.state === "needsNode") return;
      // A refused key is not tried again: servers ban those who do that.
      if (problem && problem.code !== "hostUnreachable") return report({ state: "failed", problem });
      if (performance.now() - connectedAt > STEADY_MS) [failures, handovers] = [0, 0];
      // Whoever has replaced a daemon is back a step sooner than those who lost it, and so starts the next.
      const delay = backOff(problem ? ++failures : handovers++);
      if (problem) report({ state: "failed", problem, retryAt: Date.now() + delay });
      else report({ state: "connecting", stage: "starting" });
      await sleep(delay, undefined, { signal, ref: false }).catch(() => {});
    }
  }

  /** Returns when it needs Node or has seen another build's daemon off, and throws when the link fails or is lost. */
  private async attempt(
    installNode: boolean,
    signal: AbortSignal,
    report: (status: LinkStatus, connection?: Connection) => void,
  ): Promise<void> {
    report({ state: "connecting", stage: "connecting" });
    const shell = new RemoteShell(this.address, signal);
    try {
      const offer = await enter(shell, {
        purpose: "attach",
        installNode,
        signal,
        onStage: (stage) => report({ state: "connecting", stage }),
      });
      if (offer) return report({ state: "needsNode", ...offer });
      const connection = new Connection(shell);
      const daemon = await connection.status().catch(async (error: ProblemError) => {
        throw error.code === "disconnected" ? await connection.ended : error;
      });
      if (daemon.build !== readBuild().build)
        return await outwait(connection, daemon, (status) =>
          report({ state: "otherBuild", daemon: status }, connection),
        );
      connection.tell("daemon/join", {});
      report({ state: "connected", link: ++lastLink }, connection);
      throw await connection.ended;
    } finally {
      shell.close();
    }
  }
}
