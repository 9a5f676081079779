import type { Answer, Ask, Diagnostic, Item, PermissionMode, SessionState } from "@wavedeck/protocol";
import type { Plugin } from "../extensions/plugins/plugin.ts";
import type { Lease } from "../extensions/servers/lease.ts";
import type { Access, Policy } from "../permissions/types.ts";
import type { Settings } from "../settings/settings.ts";
import type { Target } from "../settings/types.ts";
import type { Tool, ToolResult } from "../tools/tool.ts";
import type { Workbench } from "../tools/workbench.ts";
import type { Context } from "../transcripts/context.ts";
import type { Entry } from "../transcripts/entries.ts";

/** Rows that are still changing, and so are in no transcript yet. */
export interface LiveRows {
  show(item: Item): void;
  append(id: string, text: string): void;
  remove(id: string): void;
}

/** The IDE in which the user has the same files open. */
export interface Editor {
  /** Saves every file, or at least the one at `path`. */
  save(path?: string): Promise<void>;
  /** For an editor that cannot save everything: what the user has typed in a file and not saved. */
  unsaved?(path: string): Promise<string | undefined>;
  refresh(path: string): Promise<void>;
  diagnostics(path: string): Promise<Diagnostic[] | null>;
  attention(sessionId: string, title: string): Promise<void>;
}

/** Called after the user steers or changes the mode. Gives an answer if that leaves nothing to ask. */
export type Overtaken = () => Promise<Answer | undefined>;

/**
 * Records what happened to files since the last time. It is the work of calls that we did not run only where `calls`
 * name the file. `upcoming` are files that are about to be written.
 */
export type Checkpoint = (calls: () => Access[], upcoming: string[]) => Promise<void>;

/** What a session lends its engine for one turn. */
export interface Turn {
  sessionId: string;
  cwd: string;
  createdAt: number;
  signal: AbortSignal;
  settings: Settings;
  plugins: readonly Plugin[];
  /** Set in a subagent's turn, for its hooks. */
  subagent?: { id: string; type: string };
  workbench: Workbench;
  servers: Lease;
  /** Follows what is recorded. */
  context: Context;
  rows: LiveRows;
  /** Resolves when the entry is on disk. */
  record(entry: Entry): Promise<void>;
  /** Runs a call, and records what it does to files. */
  track<T extends ToolResult>(access: Access, run: () => Promise<T>): Promise<T>;
  report(patch: Partial<Pick<SessionState, "activity" | "retry">>): void;
  /** Projects open and close while a turn runs. */
  editor(): Editor | undefined;
  /** The model for light work. */
  fastTarget(): Target;
  /** The permissions at this moment. */
  policy(): Policy;
  setMode(mode: PermissionMode): Promise<void>;
  /** Rejects when the turn is stopped, or the question withdrawn. */
  ask(ask: Ask, overtaken?: Overtaken, withdrawn?: AbortSignal): Promise<Answer>;
  hasSteering(): boolean;
  /** Moves steering messages from the queue into the conversation. */
  takeSteering(): Promise<void>;
}

/** Who the model is in a conversation, and what it can call. */
export interface Role {
  system: string;
  tools: Tool[];
  /** What it has to be told before its next step. */
  notes(): Promise<string[]>;
}

/** Answers the conversation as it stands. A turn that cannot finish throws a `ProblemError`. */
export interface Engine {
  run(turn: Turn): Promise<void>;
  /** The rest are capabilities. This is the model that we call ourselves, and so can measure and steer. */
  target?: Target;
  /** Set by a `run` that has finished. Notes what is worth keeping of it, unless the next turn cuts that short. */
  remember?(signal: AbortSignal): Promise<void>;
  /** An engine that manages its own context leaves it out. */
  compact?(turn: Turn, focus: string): Promise<void>;
  /** Whether a message that begins with `/name` is a command of the engine's own. */
  ownsCommand?(name: string): boolean;
}
