import { ProblemError, type terminalRequests } from "@wavedeck/protocol";
import type { Terminal } from "../terminal/terminal.ts";
import type { Handlers } from "./handler.ts";
import { launchToResume } from "./history-handlers.ts";
import type { Peer } from "./peer.ts";

const terminals = new Map<string, { owner: Peer; terminal: Terminal }>();
let lastId = 0;

const followKey = (terminalId: string): string => `:terminal ${terminalId}`;

function terminalOf(peer: Peer, terminalId: string): Terminal {
  const opened = terminals.get(terminalId);
  if (opened?.owner !== peer) throw new ProblemError("notFound", "This terminal has been closed.");
  return opened.terminal;
}

export const terminalHandlers: Pick<Handlers, keyof typeof terminalRequests> = {
  async "terminal/open"({ resume, cwd }, { peer, signal }) {
    const launch = resume
      ? await launchToResume(resume, signal)
      : (await import("../terminal/launch.ts")).shellLaunch(cwd);
    const terminal = new (await import("../terminal/terminal.ts")).Terminal(launch);
    const terminalId = String(++lastId);
    terminals.set(terminalId, { owner: peer, terminal });
    peer.follow(followKey(terminalId), () => {
      terminals.delete(terminalId);
      terminal.close();
    });
    return { terminalId };
  },
  "terminal/read": ({ terminalId }, { peer }) => terminalOf(peer, terminalId).read(),
  "terminal/write": ({ terminalId, data }, { peer }) => terminalOf(peer, terminalId).write(data),
  "terminal/resize": ({ terminalId, columns, rows }, { peer }) => terminalOf(peer, terminalId).resize(columns, rows),
  "terminal/close": ({ terminalId }, { peer }) => peer.follow(followKey(terminalId)),
};
