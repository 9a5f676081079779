import * as z from "zod/mini";
import { Id, ProblemSchema } from "./items.ts";
import { Setup } from "./providers.ts";
import { done, request } from "./request.ts";
import { Answer, Ask } from "./session.ts";

const text = z.string();

/** An alias of the SSH config, `[user@]name[:port]` as typed, or `wsl:NAME`. It may be any word, "local" too. */
const host = text.check(z.minLength(1), z.maxLength(255));

/** In the order in which they can come. A warm host goes through the first alone. */
export const LinkStage = z.enum([
  "connecting",
  "checking",
  "downloadingNode",
  "installingNode",
  "downloadingTools",
  "copying",
  "starting",
]);
export type LinkStage = z.infer<typeof LinkStage>;

/** Frozen: every release's daemon must give this, and every release must read it. */
export const DaemonStatus = z.object({
  version: text,
  /** Tells two builds of one version apart. */
  build: text,
  /** How many other connections it serves. */
  clients: z.number(),
  /** Those with a turn or a background command under way. An ask of a kind unknown to the reader is null. */
  sessions: z.array(z.object({ id: text, title: text, cwd: text, asks: z.array(z.catch(z.nullable(Ask), null)) })),
});
export type DaemonStatus = z.infer<typeof DaemonStatus>;

export const LinkStatus = z.discriminatedUnion("state", [
  z.object({ state: z.literal("off") }),
  z.object({ state: z.literal("connecting"), stage: LinkStage }),
  /** `link` is new each time. What a view had open over an earlier one is gone, so it starts with `initialize` again. */
  z.object({ state: z.literal("connected"), link: z.number() }),
  /** Tries again by itself at `retryAt`. Without that, it waits for `host/connect`, as the user must mend something. */
  z.object({ state: z.literal("failed"), problem: ProblemSchema, retryAt: z.optional(z.number()) }),
  /** The host has no Node, or only the older one `found`. `host/connect` with `installNode` accepts the offer. */
  z.object({ state: z.literal("needsNode"), found: z.optional(text), version: text, url: text, folder: text }),
  /** Another build's daemon is in use there. Its status is kept current, and it is replaced once it is idle. */
  z.object({ state: z.literal("otherBuild"), daemon: DaemonStatus }),
]);
export type LinkStatus = z.infer<typeof LinkStatus>;

export const RemoteHost = z.object({
  host,
  /** Only a typed one can be forgotten. */
  source: z.enum(["config", "typed", "wsl"]),
  status: LinkStatus,
});
export type RemoteHost = z.infer<typeof RemoteHost>;

/** What a view asks of the local agent about other machines. */
export const remoteRequests = {
  /** Never waits for a host. Those that the user left connected start to connect again. */
  "host/list": request({}, z.array(RemoteHost)),
  /** Checks and stores a typed host, without connecting. */
  "host/add": request({ host }, RemoteHost),
  /** Disconnects a typed host and takes it off the list. Nothing on the host is deleted. */
  "host/forget": request({ host }, done),
  /** Returns at once, and `host/changed` tells the rest. On a failed link it tries again now. */
  "host/connect": request({ host, installNode: z.optional(z.boolean()) }, RemoteHost),
  /** The host's turns go on. */
  "host/disconnect": request({ host }, done),
  /** Answers an ask of the daemon of `otherBuild`. */
  "host/answer": request({ host, sessionId: text, askId: text, answer: Answer }, done),
  /** Replaces the daemon of `otherBuild` now. Fails with `busy` while a session runs there, unless `stopTurns`. */
  "host/replace": request({ host, stopTurns: z.optional(z.boolean()) }, done),
  /** Saves a provider of this machine, with its key, on a connected host. Returns that host's set-up. */
  "host/copyProvider": request({ host, provider: Id }, Setup),
};

/**
 * A view's own connection to a connected host, relayed unparsed. Sent both ways, on any connection or channel: `text` is
 * one whole JSON-RPC message, and the first one opens it. What is sent with an outdated `link` is dropped.
 */
export const relayNotifications = {
  "host/data": z.object({ host, link: z.number(), text }),
  "host/close": z.object({ host, link: z.number() }),
};

export const remoteNotifications = {
  "host/changed": RemoteHost,
  "host/removed": z.object({ host }),
  ...relayNotifications,
};

/** Frozen, like `DaemonStatus`. A daemon answers these whatever build asks. */
export const daemonRequests = {
  "daemon/status": request({}, DaemonStatus),
  "daemon/answer": request({ sessionId: text, askId: text, answer: Answer }, done),
  /** Makes the daemon exit. Fails with `busy` while a session runs, unless `stopTurns`. */
  "daemon/replace": request({ stopTurns: z.optional(z.boolean()) }, done),
};
