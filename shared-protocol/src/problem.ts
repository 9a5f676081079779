/** Views translate the code into a headline and advice, and show the message beneath as the detail. */
export const problemCodes = [
  // Reaching a model
  "noModel",
  "badAddress",
  "unreachable",
  "certificate",
  "proxy",
  "unauthorized",
  "wrongEndpoint",
  "unknownModel",
  "rateLimited",
  "quota",
  "serverError",
  "rejected",
  "stalled",
  "cutOff",
  "contextOverflow",
  // Hosting another agent
  "agentMissing",
  "agentUntrusted",
  "agentSignedOut",
  "agentFailed",
  "agentSilent",
  "agentForgot",
  // How a turn ended
  "outputLimit",
  "refusal",
  "emptyReply",
  "looping",
  "hookStopped",
  "hookRefused",
  "commandFailed",
  "untrustedSkill",
  "compactionFailed",
  "nothingToCompact",
  "stopped",
  "interrupted",
  // Worktrees and undo
  "git",
  "conflict",
  "dirty",
  "setupFailed",
  "hookFailed",
  "unrecorded",
  // Other machines
  "hostUnreachable",
  "hostLogin",
  "hostKeyUnknown",
  "hostKeyChanged",
  "hostSetup",
  // This machine
  "notFound",
  "folderMissing",
  "programMissing",
  "mcp",
  "locked",
  "busy",
  "storage",
  "damaged",
  "newerFormat",
  "settings",
  "tooLarge",
  "invalid",
  "version",
  "disconnected",
  "internal",
] as const;
export type ProblemCode = (typeof problemCodes)[number];

export interface Problem {
  code: ProblemCode;
  /** English, complete by itself: it names the cause and, where there is one, the remedy. */
  message: string;
}

export class ProblemError extends Error implements Problem {
  constructor(
    readonly code: ProblemCode,
    message: string,
  ) {
    super(message);
  }
}

export function toProblem(error: unknown): Problem {
  if (error instanceof ProblemError) return { code: error.code, message: error.message };
  return { code: "internal", message: error instanceof Error ? error.message : String(error) };
}
