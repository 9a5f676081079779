import type { remoteRequests } from "@wavedeck/protocol";
import type { Handlers } from "./handler.ts";

export const remoteHandlers: Pick<Handlers, keyof typeof remoteRequests> = {
  "host/list": async (_, { hub }) => (await hub.hosts()).list(),
  "host/add": async ({ host }, { hub }) => (await hub.hosts()).add(host),
  "host/forget": async ({ host }, { hub }) => (await hub.hosts()).forget(host),
  "host/connect": async ({ host, installNode }, { hub }) => (await hub.hosts()).connect(host, installNode),
  "host/disconnect": async ({ host }, { hub }) => (await hub.hosts()).disconnect(host),
  async "host/answer"({ host, ...answer }, { hub }) {
    await (await hub.hosts()).connectionTo(host, "otherBuild").ask("daemon/answer", answer);
  },
  async "host/replace"({ host, stopTurns }, { hub }) {
    await (await hub.hosts()).connectionTo(host, "otherBuild").ask("daemon/replace", { stopTurns });
  },
  "host/copyProvider": async ({ host, provider }, { hub }) => (await hub.hosts()).copyProvider(host, provider),
};
