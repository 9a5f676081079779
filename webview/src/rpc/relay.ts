import type { LinkStatus } from "@wavedeck/protocol";
import type { Atom } from "jotai";
import { localHost } from "./hosts.ts";
import { store } from "./store.ts";
import type { Transport } from "./transport.ts";

/** The transport of another machine: the local agent passes each message on, for as long as one of its links lasts. */
export function relayTransport(host: string, statusAtom: Atom<LinkStatus>): Transport {
  const currentLink = (): number | undefined => {
    const status = store.get(statusAtom);
    return status.state === "connected" ? status.link : undefined;
  };
  const nextChange = (): Promise<void> =>
    new Promise((resolve) => {
      const stop = store.sub(statusAtom, () => {
        stop();
        resolve();
      });
    });

  return async (receive) => {
    let link = currentLink();
    for (; link === undefined; link = currentLink()) await nextChange();

    const line = { host, link };
    const isOurs = (other: typeof line): boolean => other.host === host && other.link === link;
    const open = new AbortController();
    const closed = Promise.withResolvers<void>();
    const stopWatching = store.sub(statusAtom, () => currentLink() === link || closed.resolve());
    localHost.on("host/data", (data) => isOurs(data) && receive(data.text), open.signal);
    localHost.on("host/close", (other) => isOurs(other) && closed.resolve(), open.signal);
    return {
      send: (text) => localHost.notify("host/data", { ...line, text }),
      close() {
        open.abort();
        stopWatching();
        if (currentLink() === link) localHost.notify("host/close", line);
      },
      closed: closed.promise,
    };
  };
}
