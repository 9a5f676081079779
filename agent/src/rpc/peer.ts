import { setTimeout as sleep } from "node:timers/promises";
import {
  channelNotifications,
  limits,
  type Method,
  type Notification,
  type Payload,
  ProblemError,
  requests,
  type Send,
  toProblem,
  Wire,
} from "@wavedeck/protocol";
import { type CancellationToken, ErrorCodes, ResponseError } from "vscode-jsonrpc/node";
import type * as z from "zod/mini";
import { validate } from "../system/validate.ts";
import type { Caller } from "./handler.ts";
import { handlers } from "./handlers.ts";
import type { Hub, Listener } from "./hub.ts";
import { Relays } from "./relays.ts";

/** The range that JSON-RPC leaves to applications. `data.problem` tells the cases apart. */
const REQUEST_FAILED = -32000;
const REQUEST_CANCELLED = -32800;

type Handle = (params: unknown, caller: Caller) => unknown;

/** The agent's end of one connection or channel. */
export class Peer extends Wire implements Listener {
  private readonly attached = new Map<string, () => void>();
  private readonly channels = new Map<string, Peer>();
  private readonly relays: Relays;
  private closed = false;
  private running = 0;

  constructor(
    private readonly hub: Hub,
    send: Send,
    readonly channel?: string,
  ) {
    super(send);
    this.relays = new Relays(hub, this);
    hub.listeners.add(this);
    this.connection.onRequest((method, params, token) => {
      if (!Object.hasOwn(requests, method))
        return new ResponseError(ErrorCodes.MethodNotFound, `There is no method ${method}.`);
      return this.dispatch(
        method,
        requests[method as Method].params,
        handlers[method as Method] as Handle,
        params,
        token,
      );
    });
    this.connection.onNotification((method, params) => {
      try {
        this.multiplex(method, params);
        this.relays.receive(method, params);
        hub.ide.receive(this, method, params);
      } catch (error) {
        const { code, message } = toProblem(error);
        this.refuse(ErrorCodes.InvalidParams, code, message);
      }
    });
  }

  async notify<N extends Notification>(method: N, payload: Payload<N>): Promise<void> {
    if (!this.closed) await this.connection.sendNotification(method, payload);
  }

  /** Gives the requests that have arrived a moment to be answered, for a client that closes its end right after them. */
  async answered(): Promise<void> {
    const busy = (peer: Peer): boolean => peer.running > 0 || [...peer.channels.values()].some(busy);
    for (let wait = 0; wait < 200 && (wait === 0 || busy(this)); wait++) await sleep(10);
  }

  override close(): void {
    this.closed = true;
    this.hub.leave(this);
    this.relays.close();
    for (const channel of this.channels.values()) channel.close();
    for (const detach of this.attached.values()) detach();
    super.close();
  }

  /** Answers a method that only this kind of connection has. */
  serve<M extends string, T extends Record<M, { params: z.ZodMiniType; result: z.ZodMiniType }>>(
    table: T,
    method: M,
    handle: (params: z.infer<T[M]["params"]>) => z.infer<T[M]["result"]> | Promise<z.infer<T[M]["result"]>>,
  ): void {
    this.connection.onRequest(method, (params: unknown, token: CancellationToken) =>
      this.dispatch(method, table[method].params, handle as Handle, params, token),
    );
  }

  private async dispatch(
    method: string,
    schema: z.ZodMiniType,
    handle: Handle,
    params: unknown,
    token: CancellationToken,
  ): Promise<unknown> {
    this.running++;
    const cancelled = new AbortController();
    token.onCancellationRequested(() => cancelled.abort());
    const caller: Caller = { hub: this.hub, peer: this, signal: cancelled.signal };
    let parsed = false;
    try {
      const input = validate(schema, params ?? {}, `Invalid params for ${method}`);
      parsed = true;
      return await handle(input, caller);
    } catch (error) {
      const { code, message } = toProblem(error);
      const number = cancelled.signal.aborted ? REQUEST_CANCELLED : parsed ? REQUEST_FAILED : ErrorCodes.InvalidParams;
      throw new ResponseError(number, message, { problem: code });
    } finally {
      this.running--;
    }
  }

  /** Follows a session until `follow` is called again for it, with the next way to stop or with none. */
  follow(sessionId: string, detach?: () => void): void {
    this.attached.get(sessionId)?.();
    this.attached.delete(sessionId);
    if (this.closed) detach?.();
    else if (detach) this.attached.set(sessionId, detach);
  }

  private multiplex(method: string, params: unknown): void {
    if (method === "channel/data") {
      const { channel, text } = validate(channelNotifications[method], params, `Invalid params for ${method}`);
      (this.channels.get(channel) ?? this.openChannel(channel)).receive(text);
    } else if (method === "channel/close") {
      const { channel } = validate(channelNotifications[method], params, `Invalid params for ${method}`);
      this.channels.get(channel)?.close();
      this.channels.delete(channel);
    }
  }

  private openChannel(channel: string): Peer {
    if (this.channel !== undefined || this.channels.size >= limits.channels) {
      void this.notify("channel/close", { channel });
      throw new ProblemError(
        "tooLarge",
        `A connection carries at most ${limits.channels} channels, and they do not nest.`,
      );
    }
    const peer = new Peer(this.hub, (text) => this.notify("channel/data", { channel, text }), channel);
    this.channels.set(channel, peer);
    return peer;
  }
}
