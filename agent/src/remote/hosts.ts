import { ProblemError, type RemoteHost, type Setup } from "@wavedeck/protocol";
import { serial } from "../system/serial.ts";
import { addressOf, tidyHost } from "./address.ts";
import type { Connection } from "./connection.ts";
import { knownHosts, storedHosts, storeHost } from "./known-hosts.ts";
import { Link } from "./link.ts";

type Source = RemoteHost["source"];

const MOST_TYPED = 500;

export interface HostEvents {
  changed(host: RemoteHost): void;
  removed(host: string): void;
}

/** The other machines, and this process's one link to each that the user has connected. */
export class Hosts {
  private readonly links = new Map<string, { source: Source; link: Link }>();
  /** A disconnect must not overtake the connect before it. Nothing in here waits for a host. */
  private readonly inOrder = serial();

  constructor(private readonly events: HostEvents) {}

  list(): Promise<RemoteHost[]> {
    return this.inOrder(async () => {
      const known = await this.known();
      for (const host of storedHosts().connected) {
        const source = known.get(host);
        if (source && !this.links.has(host)) this.linkTo(host, source).start();
      }
      return [...known].map(([host, source]) => this.describe(host, source));
    });
  }

  add(typed: string): Promise<RemoteHost> {
    return this.inOrder(async () => {
      const host = tidyHost(typed);
      const source = (await this.known()).get(host);
      if (source) return this.describe(host, source);
      addressOf(host, "typed");
      if (storedHosts().typed.length >= MOST_TYPED)
        throw new ProblemError("tooLarge", `At most ${MOST_TYPED} hosts can be typed in. Use ~/.ssh/config for more.`);
      await storeHost(host, { typed: true });
      const added = this.describe(host, "typed");
      this.events.changed(added);
      return added;
    });
  }

  forget(host: string): Promise<void> {
    return this.inOrder(async () => {
      if ((await this.sourceOf(host)) !== "typed")
        throw new ProblemError("invalid", `${host} was not typed in here. Remove it where it is defined.`);
      await storeHost(host, { typed: false, connected: false });
      this.links.get(host)?.link.stop();
      this.links.delete(host);
      this.events.removed(host);
    });
  }

  connect(host: string, installNode?: boolean): Promise<RemoteHost> {
    return this.inOrder(async () => {
      const source = await this.sourceOf(host);
      this.linkTo(host, source).start(installNode);
      await storeHost(host, { connected: true });
      return this.describe(host, source);
    });
  }

  disconnect(host: string): Promise<void> {
    return this.inOrder(() => {
      this.links.get(host)?.link.stop();
      return storeHost(host, { connected: false });
    });
  }

  /** The connection that a view's messages belong to, unless it has been lost since. */
  current(host: string, number: number): Connection | undefined {
    const link = this.links.get(host)?.link;
    return link?.status.state === "connected" && link.status.link === number ? link.connection : undefined;
  }

  connectionTo(host: string, state: "connected" | "otherBuild"): Connection {
    const link = this.links.get(host)?.link;
    if (link?.status.state === state && link.connection) return link.connection;
    if (state === "connected") throw new ProblemError("hostUnreachable", `${host} is not connected.`);
    throw new ProblemError("notFound", `No other build of Wavedeck is known to run on ${host}.`);
  }

  /** The key goes from this process to the host's, and no view sees it. */
  async copyProvider(host: string, id: string): Promise<Setup> {
    const connection = this.connectionTo(host, "connected");
    const settings = new (await import("../settings/settings.ts")).Settings();
    const found = settings.connections.find((provider) => provider.id === id);
    if (!found) throw new ProblemError("notFound", `The provider "${id}" is not connected on this machine.`);
    if (found.server) throw new ProblemError("invalid", `A login belongs to one machine. Log in on ${host} itself.`);
    const { name, api, baseURL, apiKey, models } = found;
    const usual = settings.model();
    const model = usual?.provider === id ? usual.model : models[0]?.id;
    if (!model) throw new ProblemError("noModel", `Choose a model of ${name} on this machine first.`);
    return connection.request("provider/save", { provider: { id, name, api, baseURL, apiKey }, models, model });
  }

  dispose(): void {
    for (const { link } of this.links.values()) link.stop();
  }

  /** A host that has left the config stays listed while it is linked. */
  private async known(): Promise<Map<string, Source>> {
    const known = await knownHosts();
    for (const [host, { source, link }] of this.links) if (link.status.state !== "off") known.set(host, source);
    return known;
  }

  private async sourceOf(host: string): Promise<Source> {
    const source = (await this.known()).get(host);
    if (!source) throw new ProblemError("notFound", `${host} is not among the hosts. Add it first.`);
    return source;
  }

  private linkTo(host: string, source: Source): Link {
    const changed = (): void => this.events.changed(this.describe(host, source));
    return this.links.getOrInsertComputed(host, () => ({ source, link: new Link(addressOf(host, source), changed) }))
      .link;
  }

  private describe(host: string, source: Source): RemoteHost {
    return { host, source, status: this.links.get(host)?.link.status ?? { state: "off" } };
  }
}
