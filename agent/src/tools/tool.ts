import type { Answer, Ask, Attachment, Diff, PermissionMode, ToolDetail, ToolOutcome, Usage } from "@wavedeck/protocol";
import type * as z from "zod/mini";
import type { Access } from "../permissions/types.ts";
import type { Env, Target } from "../settings/types.ts";
import type { Secrets } from "../system/secrets.ts";
import type { Workbench } from "./workbench.ts";

type WithoutId<T> = T extends unknown ? Omit<T, "id"> : never;
export type AskRequest = WithoutId<Ask>;

export interface ToolContext {
  /** The id of the call's row. */
  callId: string;
  cwd: string;
  env: Env;
  signal: AbortSignal;
  secrets: Secrets;
  workbench: Workbench;
  mode(): PermissionMode;
  setMode(mode: PermissionMode): Promise<void>;
  /** Builds a test for the files that a search turns up: true if a deny rule hides this absolute path. */
  hiddenFiles(): (path: string) => boolean;
  /** Whether Read could open this path with no prompt. */
  mayRead(path: string): Promise<boolean>;
  /** The text that an editor holds in place of the file's. */
  unsaved?(path: string): Promise<string | undefined>;
  /** With nobody to ask, the answer is a refusal that says so. */
  ask(request: AskRequest): Promise<Answer>;
  fastTarget(): Target;
  /** Live output for the call's row. */
  progress(text: string): void;
}

export interface ToolResult {
  /** What the model reads. */
  text: string;
  /** `done` unless said. A thrown error is a failure with its message as the text. */
  outcome?: ToolOutcome;
  detail?: ToolDetail;
  images?: Attachment[];
  /** Of a model that the tool asked. */
  usage?: Usage;
}

/** A call is judged by its `access`, then prepared, then approved if it must be, and only then run. */
export interface Tool<Input = unknown> {
  name: string;
  description: string;
  schema: z.ZodMiniType<Input>;
  /** What the model is shown in place of `schema`, for a tool that checks its own input. */
  parameters?: Record<string, unknown>;
  /** It changes nothing, so neighbouring calls of its kind may overlap. */
  concurrent?: boolean;
  access(input: Input, cwd: string): Access;
  /** Works out the change and makes none. The returned `run` makes exactly that change or fails. */
  prepare(input: Input, context: ToolContext): PreparedCall | Promise<PreparedCall>;
}

export interface PreparedCall {
  diff?: Diff;
  /** What an approval shows of a call that has neither a diff nor a command. */
  preview?: string;
  /** With `redirect`, the call goes on with those arguments, which are judged and approved like the first. */
  run(): Promise<ToolResult & { redirect?: unknown }>;
}
