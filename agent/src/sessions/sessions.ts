import { randomUUID } from "node:crypto";
import type { Params, Result, SessionSummary } from "@wavedeck/protocol";
import { Settings } from "../settings/settings.ts";
import { realFolder } from "../system/folder.ts";
import { Transcript } from "../transcripts/transcript.ts";
import { assertConnected, Session, type SessionOptions } from "./session.ts";
import { standingOf } from "./state.ts";
import { Tree } from "./tree.ts";

export interface SessionsOptions extends Pick<SessionOptions, "editorFor"> {
  changed(summary: SessionSummary): void;
  removed(id: string): void;
}

/** The sessions that this process has opened, shared by all its views. */
export class Sessions {
  readonly tree: Tree;
  private readonly opened = new Map<string, Session>();
  /** What each view has on its screen. */
  private readonly shown = new Map<object, string[]>();
  readonly unread = new Set<string>();
  /** The watch on the folder notices our own deletions too. Told again, a view would close what it has since opened. */
  private readonly gone = new Set<string>();

  constructor(private readonly options: SessionsOptions) {
    this.tree = new Tree({
      live: (id) => {
        const session = this.opened.get(id);
        const ours = session && session.runner.progress.activity !== "elsewhere";
        if (ours) return { ...standingOf(session), unread: this.unread.has(id) };
        return !session && this.unread.has(id) ? { status: "idle", unread: true } : undefined;
      },
      changed: (summary) => {
        this.gone.delete(summary.id);
        options.changed(summary);
      },
      removed: (id) => void this.forget(id),
    });
  }

  async create({ cwd, worktree, ...choices }: Params<"session/create">, signal: AbortSignal): Promise<Session> {
    const folder = realFolder(cwd);
    if (choices.model) assertConnected(new Settings(folder), choices.model);
    const {
      id,
      cwd: workdir,
      ...placed
    } = worktree
      ? await (await import("./worktrees/create.ts")).createWorktree(folder, worktree.base, signal)
      : { id: randomUUID(), cwd: folder };
    const session = this.open(Transcript.create(id, workdir, { ...choices, ...placed }));
    // The user can work in a worktree before any message, so its session is stored at once and deleted like any other.
    if (worktree) await session.runner.exclusively(() => session.transcript.saveState(() => ({})));
    return session;
  }

  get(id: string): Session {
    return this.opened.get(id) ?? this.open(Transcript.open(id));
  }

  show(view: object, ids: string[]): void {
    if (ids.length > 0) this.shown.set(view, ids);
    else this.shown.delete(view);
    for (const id of ids) if (this.unread.delete(id)) void this.tree.announce(id);
  }

  async delete(id: string): Promise<Result<"session/delete">> {
    const { deleteSession } = await import("./delete-session.ts");
    const session = this.opened.get(id);
    await session?.runner.stop();
    const result = await (session ? session.runner.inOrder(() => deleteSession(id, session)) : deleteSession(id));
    await this.forget(id, true);
    return result;
  }

  /** Those with a turn or a background command. */
  underWay(): Session[] {
    return [...this.opened.values()].filter(({ runner, jobs }) => runner.busy || jobs.length > 0);
  }

  reloadSettings(): void {
    for (const session of this.opened.values()) session.reloadSettings();
  }

  async dispose(): Promise<void> {
    await Promise.all([...this.opened.values()].map((session) => session.dispose()));
  }

  private open(transcript: Transcript): Session {
    const { id } = transcript;
    let busy = false;
    const session = new Session(transcript, {
      editorFor: this.options.editorFor,
      onChange: (summary) => {
        const ended = busy && summary.status === "idle";
        busy = summary.status !== "idle";
        if (busy) this.unread.delete(id);
        if (ended && ![...this.shown.values()].some((ids) => ids.includes(id))) this.unread.add(id);
        this.options.changed({ ...summary, unread: this.unread.has(id) });
      },
    });
    this.opened.set(id, session);
    this.gone.delete(id);
    return session;
  }

  private async forget(id: string, deleted = false): Promise<void> {
    const session = this.opened.get(id);
    // A first message that the disk refused leaves no file either, and its session is still good.
    if (!deleted && session?.transcript.updatedAt === 0) return;
    this.opened.delete(id);
    this.unread.delete(id);
    await session?.dispose();
    if (this.gone.has(id)) return;
    this.gone.add(id);
    this.options.removed(id);
  }
}
