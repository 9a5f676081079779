import type { HostBridge } from "@wavedeck/protocol";
import type { Transport } from "./transport.ts";

/** The transport of an IDE. Its bridge is connected once, and opens anew for each agent process, which is one link. */
export function bridgeTransport(bridge: HostBridge): Transport {
  let opened = Promise.withResolvers<void>();
  let closed = Promise.withResolvers<void>();
  let receiver: ((text: string) => void) | undefined;
  bridge.connect({
    open: () => opened.resolve(),
    message: (text) => receiver?.(text),
    close() {
      closed.resolve();
      opened.resolve();
      opened = Promise.withResolvers();
      closed = Promise.withResolvers();
    },
  });
  return async (receive) => {
    const life = closed;
    await opened.promise;
    receiver = receive;
    return {
      // What was meant for a process that has ended must not reach the next one.
      send: (text) => void (life === closed && bridge.send(text)),
      close() {
        receiver = undefined;
      },
      closed: life.promise,
    };
  };
}
