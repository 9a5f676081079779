import type { ListSessionsRequest, ListSessionsResponse, SessionInfo } from "@agentclientprotocol/sdk";
import { realTarget } from "../tools/files/disk.ts";
import { cursorOf, newestFirst, parseCursor, storedSessions, summarize } from "../transcripts/listing.ts";

const PAGE_ROWS = 100;

export function listSessions({ cwd, cursor }: ListSessionsRequest): ListSessionsResponse {
  const folder = cwd && realTarget(cwd);
  const after = cursor && parseCursor(cursor);
  const sessions: SessionInfo[] = [];
  for (const stored of storedSessions()) {
    if (after && newestFirst(stored, after) <= 0) continue;
    const summary = summarize(stored);
    if (summary.problem || summary.headless || (folder && summary.cwd !== folder)) continue;
    // An editor knows a folder that it opened through a link by that name only.
    const place = cwd || summary.cwd;
    sessions.push({ sessionId: stored.id, cwd: place, title: summary.title, updatedAt: iso(stored.updatedAt) });
    if (sessions.length === PAGE_ROWS) return { sessions, nextCursor: cursorOf(stored) };
  }
  return { sessions };
}

const iso = (time: number): string => new Date(time).toISOString();
