import type { HistoryRef, HistorySession, historyRequests } from "@wavedeck/protocol";
import type { runJob } from "../history/run-job.ts";
import type { Launch } from "../terminal/launch.ts";
import type { Handlers } from "./handler.ts";

/** No session's id has a colon. */
const WATCH = ":history";

const run = (async (...args: Parameters<typeof runJob>) =>
  (await import("../history/run-job.ts")).runJob(...args)) as typeof runJob;

export async function launchToResume(ref: HistoryRef, signal: AbortSignal): Promise<Launch & { line: string }> {
  const session: HistorySession = await run("session", ref, signal);
  return (await import("../terminal/launch.ts")).resumeLaunch(session);
}

export const historyHandlers: Pick<Handlers, keyof typeof historyRequests> = {
  async "history/search"({ searchId, ...params }, { peer, signal }) {
    const left = new AbortController();
    const key = `:search ${searchId}`;
    peer.follow(key, () => left.abort());
    try {
      const either = AbortSignal.any([signal, left.signal]);
      return await run("search", params, either, (hit) => void peer.notify("history/hits", { searchId, hits: [hit] }));
    } finally {
      if (!left.signal.aborted) peer.follow(key);
    }
  },

  "history/watch": (_, { peer }) =>
    new Promise((resolve, reject) => {
      const ended = new AbortController();
      peer.follow(WATCH, () => ended.abort());
      let answered = false;
      const following = run("follow", {}, ended.signal, (change) => {
        void peer.notify("history/changed", change);
        answered ||= change.reports !== undefined;
        if (answered) resolve();
      });
      following.catch((error) => {
        if (ended.signal.aborted) resolve();
        else if (answered) void peer.notify("history/interrupted", {});
        else reject(error);
      });
    }),
  "history/unwatch": (_, { peer }) => peer.follow(WATCH),

  "history/detail": (ref, { signal }) => run("detail", ref, signal),
  "history/items": (params, { signal }) => run("items", params, signal),
  "history/recipients": async ({ cwd }) => (await import("../history/recipients.ts")).recipients(cwd),
  "history/summarize": (ref, { signal }) => run("summarize", ref, signal),
  "history/continue": async (params, { signal }) => ({ sessionId: await run("continue", params, signal) }),

  async "history/resume"({ terminal, ...ref }, { hub, peer, signal }) {
    const launch = await launchToResume(ref, signal);
    if (terminal === "ide") await hub.ide.askFor(peer, "ide/terminal", { cwd: launch.cwd, command: launch.line });
    else await (await import("../terminal/system-terminal.ts")).openSystemTerminal(launch);
  },
};
