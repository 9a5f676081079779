import { randomUUID } from "node:crypto";
import { type Params, ProblemError, type Result } from "@wavedeck/protocol";
import { realFolder } from "../system/folder.ts";
import { newestFirst, storedSessions, summarize } from "../transcripts/listing.ts";
import { Transcript } from "../transcripts/transcript.ts";
import { assertConnected, type Choices, Session, type SessionOptions } from "./session.ts";

const LIST_ROWS = 100;

/** The sessions that this process has opened, shared by all its views. */
export class Sessions {
  private readonly opened = new Map<string, Session>();

  constructor(private readonly options: SessionOptions) {}

  create(cwd: string, choices: Choices): Session {
    const session = new Session(Transcript.create(randomUUID(), realFolder(cwd), choices), this.options);
    if (choices.model) assertConnected(session.settings, choices.model);
    this.opened.set(session.id, session);
    return session;
  }

  get(id: string): Session {
    const session = this.opened.get(id) ?? new Session(Transcript.open(id), this.options);
    this.opened.set(id, session);
    return session;
  }

  list({ cursor, limit = LIST_ROWS }: Params<"session/list">): Result<"session/list"> {
    const after = cursor === undefined ? undefined : parseCursor(cursor);
    const rest = storedSessions().filter((stored) => !after || newestFirst(stored, after) > 0);
    const data = rest
      .slice(0, limit)
      .map((stored) => ({ ...summarize(stored), status: this.opened.get(stored.id)?.status ?? "idle" }));
    const last = data.at(-1);
    return { data, nextCursor: last && rest.length > limit ? `${last.updatedAt}:${last.id}` : null };
  }

  reloadSettings(): void {
    for (const session of this.opened.values()) session.reloadSettings();
  }

  async dispose(): Promise<void> {
    await Promise.all([...this.opened.values()].map((session) => session.dispose()));
  }
}

function parseCursor(cursor: string): { updatedAt: number; id: string } {
  const [, time, id] = /^([\d.]+):(.+)$/.exec(cursor) ?? [];
  if (!id) throw new ProblemError("invalid", "The cursor does not belong to the session list.");
  return { updatedAt: Number(time), id };
}
