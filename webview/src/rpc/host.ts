import {
  Client,
  type IdeView,
  type Method,
  type Notification,
  type Params,
  type Payload,
  PROTOCOL_VERSION,
  ProblemError,
  type Result,
  toProblem,
} from "@wavedeck/protocol";
import { atom } from "jotai/vanilla";
import { store } from "./store.ts";
import { type Link, type Transport, UnverifiedAgent } from "./transport.ts";

export type HostStatus = "connecting" | "connected" | "reconnecting" | "unverified" | "outdated";

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 4000;

/** One machine's agent. Listeners outlive any single connection to it. */
export class Host {
  readonly statusAtom = atom<HostStatus>("connecting");
  /** Null until the first handshake. */
  readonly infoAtom = atom<Result<"initialize"> | null>(null);
  private readonly events = new EventTarget();
  private client: Client | null = null;
  /** Safe in an address, and tells another machine that is called "local" from this one. */
  readonly id: string;

  constructor(
    /** Null for this machine. */
    readonly name: string | null,
    private readonly transport: Transport,
    /** Set if an IDE relays this connection, and so answers `ide/*` for the host's files. */
    readonly ideView?: IdeView,
  ) {
    this.id = name === null ? "local" : `@${encodeURIComponent(name)}`;
  }

  get connected(): boolean {
    return this.client !== null;
  }

  async request<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>> {
    if (!this.client) throw this.noConnection();
    return this.client.request(method, params, signal);
  }

  noConnection(): ProblemError {
    return new ProblemError("disconnected", `There is no connection to ${this.name ?? "the agent"}.`);
  }

  /** Lost without a word if there is no connection. */
  notify<N extends Notification>(method: N, payload: Payload<N>): void {
    if (this.client) void this.client.connection.sendNotification(method, payload);
  }

  on<N extends Notification>(method: N, listener: (payload: Payload<N>) => void, signal?: AbortSignal): void {
    this.events.addEventListener(method, (event) => listener((event as CustomEvent<Payload<N>>).detail), { signal });
  }

  /** Runs now if connected, and again after every reconnection. */
  whenConnected(listener: () => void, signal?: AbortSignal): void {
    this.events.addEventListener("connected", listener, { signal });
    if (this.connected) listener();
  }

  async stayConnected(): Promise<never> {
    for (let delay = FIRST_RETRY_MS; ; delay = Math.min(delay * 1.5, LONGEST_RETRY_MS)) {
      try {
        await this.serveOneConnection();
        delay = FIRST_RETRY_MS;
        store.set(this.statusAtom, "reconnecting");
      } catch (error) {
        store.set(this.statusAtom, statusAfter(error));
      }
      await new Promise((resolve) => setTimeout(resolve, delay));
    }
  }

  private async serveOneConnection(): Promise<void> {
    const link: Link = await this.transport((text) => client.receive(text));
    const client = new Client(link.send);
    const closed = link.closed.then(() => {
      this.client = null;
      client.close();
    });
    client.connection.onNotification((method, detail) => {
      this.events.dispatchEvent(new CustomEvent(method, { detail }));
    });
    try {
      store.set(this.infoAtom, await client.request("initialize", { protocol: PROTOCOL_VERSION, ide: this.ideView }));
      this.client = client;
      store.set(this.statusAtom, "connected");
      this.events.dispatchEvent(new Event("connected"));
      await closed;
    } finally {
      this.client = null;
      link.close();
    }
  }
}

function statusAfter(error: unknown): HostStatus {
  if (error instanceof UnverifiedAgent) return "unverified";
  return toProblem(error).code === "version" ? "outdated" : "reconnecting";
}

/** State that exists once for each host, made on first use. */
export function perHost<T>(create: (host: Host) => T): (host: Host) => T {
  const values = new WeakMap<Host, T>();
  return (host) => {
    if (!values.has(host)) values.set(host, create(host));
    return values.get(host) as T;
  };
}

/** State that exists once for each key on each host, made on first use. */
export function perHostAndKey<T>(create: (host: Host, key: string) => T): (host: Host, key: string) => T {
  const valuesOf = perHost(() => new Map<string, T>());
  return (host, key) => {
    const values = valuesOf(host);
    if (!values.has(key)) values.set(key, create(host, key));
    return values.get(key) as T;
  };
}
