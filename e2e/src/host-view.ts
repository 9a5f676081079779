import { Client, type LinkStatus, type Params } from "@wavedeck/protocol";

type Status<State> = Extract<LinkStatus, { state: State }>;

/** What a view with no screen knows of one host: its link's statuses so far, and a way through the link. */
export class HostView {
  readonly statuses: LinkStatus[] = [];
  private relayed?: { link: number; client: Client };
  private readonly waiting = new Set<() => void>();

  constructor(
    readonly local: Client,
    readonly host: string,
  ) {
    local.on("host/data", ({ link, text }) => link === this.relayed?.link && this.relayed.client.receive(text));
    local.on("host/changed", ({ host: changed, status }) => {
      if (changed !== host) return;
      this.statuses.push(status);
      this.relayed?.client.close();
      this.relayed = undefined;
      for (const attempt of this.waiting) attempt();
    });
  }

  /** Asks for the link, and resolves to the first status after `connecting`. */
  async connect(params: Omit<Params<"host/connect">, "host"> = {}): Promise<LinkStatus> {
    const from = this.statuses.length;
    await this.local.request("host/connect", { host: this.host, ...params });
    return this.wait(() => this.statuses.slice(from).find(({ state }) => state !== "connecting"));
  }

  /** Resolves once the latest status has this state and passes the check. */
  until<State extends LinkStatus["state"]>(
    state: State,
    check: (status: Status<State>) => unknown = () => true,
  ): Promise<Status<State>> {
    return this.wait(() => {
      const status = this.statuses.at(-1) as Status<State> | undefined;
      if (status?.state === state && check(status)) return status;
      const last = this.statuses.at(-1);
      if (last?.state === "failed" && !last.retryAt) throw new Error(last.problem.message);
      return undefined;
    });
  }

  /** A connection to the host's agent, over a link that is newer than `after`. */
  async open(after = 0): Promise<Client & { link: number }> {
    const { link } = await this.until("connected", (status) => status.link > after);
    const { local, host } = this;
    const client = new Client((text) => local.connection.sendNotification("host/data", { host, link, text }));
    this.relayed = { link, client };
    await client.request("initialize", {});
    return Object.assign(client, { link });
  }

  private wait<T>(check: () => T | undefined): Promise<T> {
    return new Promise((resolve, reject) => {
      const attempt = (): void => {
        try {
          const value = check();
          if (!value) return;
          resolve(value);
        } catch (error) {
          reject(error);
        }
        this.waiting.delete(attempt);
      };
      this.waiting.add(attempt);
      attempt();
    });
  }
}
