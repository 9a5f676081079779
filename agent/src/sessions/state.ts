import { existsSync } from "node:fs";
import type { SessionState, SessionSummary } from "@wavedeck/protocol";
import { agentOf } from "@wavedeck/protocol";
import { contextLimit } from "../engine/context-limit.ts";
import { definedAgents } from "../settings/agents.ts";

import type { Session } from "./session.ts";

/** All that a view shows of a session besides its rows. */
export function stateOf(session: Session): SessionState {
  const { title, queue, todos, usage, context, worktree, changeCount, redo, ...chosen } = session.transcript.state;
  const model = session.settings.runner(chosen.model);
  const id = agentOf(model);
  const hosted = session.agentHost?.conversationWith(model);
  const name = id && (definedAgents(session.settings).find((agent) => agent.id === id)?.name ?? id);
  const limit = model && !id ? contextLimit(session.settings.target(chosen.model)) : 0;
  return {
    cwd: session.cwd,
    title,
    model,
    mode: session.settings.resolver.mode(chosen.mode),
    agent: name ? { name, mode: hosted?.mode?.current ?? chosen.agentMode, offers: hosted?.offers } : null,
    ...session.runner.progress,
    asks: session.asks.open,
    queue,
    todos,
    jobs: session.jobs,
    usage,
    context: { ...context, limit, ...hosted?.context },
    worktree,
    changeCount,
    canRedo: redo !== undefined,
    pluginNews: session.pluginLoader.news,
    folderMissing: !existsSync(session.cwd),
  };
}

/** What its line in a list says. */
export function standingOf(session: Session): Pick<SessionSummary, "status" | "waitingFor"> {
  const [ask] = session.asks.open;
  if (!ask) return { status: session.runner.progress.activity === "idle" ? "idle" : "running" };
  if (ask.type !== "approval") return { status: "waiting", waitingFor: ask.type };
  return { status: "waiting", waitingFor: ask.diff ? "edit" : ask.command === undefined ? "approval" : "command" };
}
