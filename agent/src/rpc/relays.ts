import { limits, relayNotifications } from "@wavedeck/protocol";
import type { Channel } from "../remote/connection.ts";
import { validate } from "../system/validate.ts";
import type { Hub, Listener } from "./hub.ts";

/** A view that has this much unread is cut off, since waiting for it would hold up the host's other views. */
const MOST_UNREAD = 2 * limits.message;

/** One view's connections to hosts, each a channel on the host's link. */
export class Relays {
  private readonly open = new Map<string, { link: number; channel: Channel }>();

  constructor(
    private readonly hub: Hub,
    private readonly view: Listener,
  ) {}

  /** Takes a view's message for a host, and ignores any other notification. */
  receive(method: string, params: unknown): void {
    if (method === "host/data") {
      const { host, link, text } = validate(relayNotifications[method], params, `Invalid params for ${method}`);
      const relay = this.open.get(host);
      (relay?.link === link ? relay.channel : this.begin(host, link))?.send(text);
    } else if (method === "host/close") {
      const { host, link } = validate(relayNotifications[method], params, `Invalid params for ${method}`);
      this.end(host, link);
    }
  }

  close(): void {
    for (const [host, { link }] of this.open) this.end(host, link);
  }

  private begin(host: string, link: number): Channel | undefined {
    let unread = 0;
    const closed = (): void => {
      this.end(host, link);
      void this.view.notify("host/close", { host, link });
    };
    const channel = this.hub.linked?.current(host, link)?.openChannel({
      closed,
      data: async (text) => {
        unread += text.length;
        if (unread > MOST_UNREAD) return closed();
        await this.view.notify("host/data", { host, link, text });
        unread -= text.length;
      },
    });
    if (channel) this.open.set(host, { link, channel });
    return channel;
  }

  private end(host: string, link: number): void {
    const relay = this.open.get(host);
    if (relay?.link !== link) return;
    relay.channel.close();
    this.open.delete(host);
  }
}
