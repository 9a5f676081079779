import type { ApprovalReason, PermissionMode } from "@wavedeck/protocol";
import type { Env, PermissionRules } from "../settings/types.ts";

/** What a tool call would do. Paths are absolute, with links still in them. */
export type Access =
  | { kind: "none" }
  | { kind: "read"; path: string }
  | { kind: "write"; path: string }
  | { kind: "command"; command: string }
  | { kind: "fetch"; url: string }
  /** `readOnly` is the server's own word. */
  | { kind: "mcp"; server: string; tool: string; readOnly: boolean };

export interface Policy {
  mode: PermissionMode;
  /** The session's folder, as a real path. Commands start here. */
  cwd: string;
  /** The checkouts that a session in a worktree must leave alone, and the worktree. */
  worktree?: { repository: string; checkout: string; path: string };
  rules: PermissionRules;
  /** Files and folders of the session's own, such as long output, which it may read but not write unasked. */
  readable: string[];
  /** The safe zone of auto memory, while that is on: the project's notes and the user's instructions. */
  memory?: { folder: string; instructions: string };
  /** What commands run with. */
  env: Env;
}

export type Verdict =
  | { decision: "allow" }
  /** The message is for the model. */
  | { decision: "deny"; message: string }
  /** `rules` would allow the call from now on; `path` has its links resolved. */
  | { decision: "ask"; reason: ApprovalReason; rules: string[]; path?: string };
