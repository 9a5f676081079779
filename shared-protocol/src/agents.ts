import * as z from "zod/mini";
import { done, request } from "./request.ts";

const text = z.string();

/** Another coding agent, installed on the host, that can run a session's turns. */
export const AgentInfo = z.object({ id: text, name: text, command: text });
export type AgentInfo = z.infer<typeof AgentInfo>;

export const AgentChoice = z.object({ id: text, name: text, description: z.optional(text) });
export type AgentChoice = z.infer<typeof AgentChoice>;

/** What an agent lets the user pick. An empty list means that it has no such thing. */
export const AgentOffers = z.object({
  modes: z.array(AgentChoice),
  /** The mode that it starts in. */
  mode: z.optional(text),
  models: z.array(AgentChoice),
  commands: z.array(z.object({ name: text, description: text })),
});
export type AgentOffers = z.infer<typeof AgentOffers>;

export const agentRequests = {
  /** What the agent offered last. If it never ran, it is started to find out, which fails if it is signed out. */
  "agent/offers": request({ id: text, cwd: z.optional(text) }, AgentOffers),
  /** Starts the agent to see that it works, and makes it the default for new sessions. */
  "agent/use": request({ id: text }, done),
};
