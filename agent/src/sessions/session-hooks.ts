import { existsSync } from "node:fs";
import type { HookEvent } from "../extensions/hooks/events.ts";
import { fireHooks } from "../extensions/hooks/fire.ts";

import type { Session } from "./session.ts";

/** For the hooks of events that belong to no turn. */
export function fireBetweenTurns(
  session: Session,
  event: HookEvent,
  fields: Record<string, unknown>,
): Promise<unknown> {
  const { id: sessionId, settings, plugins, workbench, feed: rows } = session;
  // Deleting a session takes its worktree along.
  const { worktree, hookFolder } = session.transcript.state;
  const cwd = existsSync(session.cwd) ? session.cwd : ((worktree ?? hookFolder)?.checkout ?? session.cwd);
  const host = { sessionId, cwd, settings, plugins, workbench, rows, signal: session.runner.stopSignal };
  return fireHooks({ ...host, record: (entry) => session.record(entry) }, event, fields);
}
