export interface EventTraits {
  /** The input field that a matcher is compared with. */
  subject?: string;
  /** Exit code 2 stops or redirects something. Elsewhere it is a failure like any other. */
  blocks?: true;
  /** Plain text on stdout is an answer, and not just a log. */
  speaks?: true;
}

const events = {
  SessionStart: { subject: "source", speaks: true },
  UserPromptSubmit: { blocks: true, speaks: true },
  PreToolUse: { subject: "tool_name", blocks: true },
  PermissionRequest: { subject: "tool_name", blocks: true },
  Notification: { subject: "notification_type" },
  PostToolUse: { subject: "tool_name", blocks: true },
  PostToolUseFailure: { subject: "tool_name", blocks: true },
  SubagentStart: { subject: "agent_type" },
  SubagentStop: { subject: "agent_type", blocks: true },
  Stop: { blocks: true },
  StopFailure: { subject: "error" },
  PreCompact: { subject: "trigger", blocks: true, speaks: true },
  PostCompact: { subject: "trigger" },
  CwdChanged: {},
  WorktreeCreate: { speaks: true },
  WorktreeRemove: {},
  SessionEnd: { subject: "reason" },
} satisfies Record<string, EventTraits>;

export type HookEvent = keyof typeof events;

export const traitsOf = (event: HookEvent): EventTraits => events[event];

export const eventNamed = (name: string): HookEvent | undefined =>
  (Object.keys(events) as HookEvent[]).find((event) => event.toLowerCase() === name.toLowerCase());
