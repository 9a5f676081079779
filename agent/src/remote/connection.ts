import "vscode-jsonrpc/node";
import { Client, DaemonStatus, type daemonRequests, ProblemError } from "@wavedeck/protocol";
import type * as z from "zod/mini";
import { FrameReader, frame } from "../system/frames.ts";
import { validate } from "../system/validate.ts";
import { onWake, Pulse } from "./pulse.ts";
import type { RemoteShell } from "./shell.ts";

type DaemonMethod = keyof typeof daemonRequests;

const AFTER_SLEEP_MS = 5000;

export interface Channel {
  send(text: string): void;
  close(): void;
}

export interface ChannelListener {
  data(text: string): void;
  closed(): void;
}

/** Our end of a connection to a host's daemon. Each view of the host is a channel on it. */
export class Connection extends Client {
  /** Resolves to why it ended. */
  readonly ended: Promise<ProblemError>;
  private readonly channels = new Map<string, ChannelListener>();
  private lastChannel = 0;
  private open = true;

  constructor(private readonly shell: RemoteShell) {
    super((text) => void shell.process.stdin.write(frame(text)));
    this.on("channel/data", ({ channel, text }) => this.channels.get(channel)?.data(text));
    this.on("channel/close", ({ channel }) => {
      this.channels.get(channel)?.closed();
      this.channels.delete(channel);
    });
    this.ended = this.read();
  }

  openChannel(listener: ChannelListener): Channel {
    const channel = String(++this.lastChannel);
    this.channels.set(channel, listener);
    return {
      send: (text) => this.tell("channel/data", { channel, text }),
      close: () => {
        if (this.channels.delete(channel)) this.tell("channel/close", { channel });
      },
    };
  }

  tell(method: string, params: object): void {
    if (this.open) void this.connection.sendNotification(method, params);
  }

  ask<M extends DaemonMethod>(method: M, params: z.infer<(typeof daemonRequests)[M]["params"]>): Promise<unknown> {
    return this.call(method, params);
  }

  async status(): Promise<DaemonStatus> {
    const status = await this.ask("daemon/status", {});
    return validate(DaemonStatus, status, `The daemon on ${this.shell.address.host} gave no status`, "hostSetup");
  }

  private async read(): Promise<ProblemError> {
    const { shell } = this;
    const lost = (cause: string): ProblemError =>
      new ProblemError("hostUnreachable", `The connection to ${shell.address.host} was lost: ${cause}.`);
    using pulse = new Pulse(shell.process.stdin, () => shell.close(lost("it stopped answering")));
    // The laptop may be on another network now, which ssh takes half a minute to notice.
    using _ = onWake(async () => {
      using _late = setTimeout(() => shell.close(lost("it did not answer after sleep")), AFTER_SLEEP_MS);
      await this.status().catch(() => {});
    });
    const reader = new FrameReader({
      message: (text) => this.receive(text),
      oversized: () => shell.close(lost("it sent too large a message")),
      // A program that a profile left running may still print.
      malformed: () => {},
    });
    for await (const chunk of shell.output()) {
      pulse.heard();
      reader.push(chunk);
    }
    const problem = (await shell.ended) === 0 ? lost("Wavedeck ended there") : await shell.failure();
    this.open = false;
    this.close();
    this.channels.clear();
    // Whatever ended a link that worked, another may work too.
    return new ProblemError("hostUnreachable", problem.message);
  }
}
