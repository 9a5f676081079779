import { readdirSync, statSync } from "node:fs";
import { Id, ProblemError, type SessionSummary, toProblem } from "@wavedeck/protocol";
import { isMissing, storageError } from "../system/files.ts";
import { readHeader, readState } from "./read.ts";
import { transcriptFolder, transcriptPath } from "./transcript.ts";

export interface StoredSession {
  id: string;
  updatedAt: number;
  size: number;
}

export const newestFirst = (a: Omit<StoredSession, "size">, b: Omit<StoredSession, "size">): number =>
  b.updatedAt - a.updatedAt || (a.id < b.id ? -1 : Number(a.id > b.id));

/** Most recently written first. No file is opened. */
export function storedSessions(): StoredSession[] {
  let names: string[];
  try {
    names = readdirSync(transcriptFolder());
  } catch (error) {
    if (isMissing(error)) return [];
    throw storageError("read", transcriptFolder(), error);
  }
  return names.flatMap((name) => statSession(sessionIdOf(name)) ?? []).sort(newestFirst);
}

export function sessionIdOf(fileName: string): string | undefined {
  return fileName.endsWith(".jsonl") ? Id.safeParse(fileName.slice(0, -".jsonl".length)).data : undefined;
}

export function statSession(id: string | undefined): StoredSession | undefined {
  if (!id) return undefined;
  try {
    const stats = statSync(transcriptPath(id));
    return stats.isFile() && stats.size > 0 ? { id, updatedAt: stats.mtimeMs, size: stats.size } : undefined;
  } catch {
    return undefined;
  }
}

/** Reads only the two ends of the file. One that cannot be read is listed with the reason. */
export function summarize({
  id,
  updatedAt,
  size,
}: StoredSession): SessionSummary & { turnOpen?: boolean; headless?: boolean } {
  try {
    const { at, headless, ...header } = readHeader(transcriptPath(id));
    const { cwd = header.cwd, title, turnOpen, worktree } = readState(transcriptPath(id), size);
    return { id, cwd, title, worktree, createdAt: at, updatedAt, status: "idle", turnOpen, headless };
  } catch (error) {
    return { id, cwd: "", title: "", createdAt: updatedAt, updatedAt, status: "idle", problem: toProblem(error) };
  }
}

/** The sessions of one folder, most recently written first. */
export function* sessionsIn(cwd: string): Generator<StoredSession> {
  for (const session of storedSessions()) if (summarize(session).cwd === cwd) yield session;
}

export const cursorOf = ({ updatedAt, id }: StoredSession): string => `${updatedAt}:${id}`;

export function parseCursor(cursor: string): { updatedAt: number; id: string } {
  const [, time, id] = /^([\d.]+):(.+)$/.exec(cursor) ?? [];
  if (!id) throw new ProblemError("invalid", "The cursor does not belong to the session list.");
  return { updatedAt: Number(time), id };
}
