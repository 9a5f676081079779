import {
  type AgentOffers,
  agentOf,
  type ModelRef,
  type Problem,
  type SessionState,
  type Setup,
} from "@wavedeck/protocol";
import { useState } from "react";
import { useQuery } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";

/** The other agent that runs a chat. */
export interface HostedAgent {
  id: string;
  name: string;
  mode?: string;
  /** Absent until the agent has said. */
  offers?: AgentOffers;
  problem?: Problem;
  retry(): void;
}

interface Chat {
  cwd: string | null;
  model: ModelRef | null;
  /** Null before the first message, when `agentMode` is what the user picked. */
  state: SessionState | null;
  agentMode?: string;
  setup: Setup | null;
}

export function useAgent(host: Host, { cwd, model, state, agentMode, setup }: Chat): HostedAgent | undefined {
  const id = agentOf(model);
  const [tries, setTries] = useState(0);
  const live = state?.agent?.offers;
  const asked = useQuery(host, "agent/offers", id && !live ? { id, cwd: cwd ?? undefined } : null, tries);
  if (!id) return undefined;
  // While it loads, the query still holds another agent's answer.
  const { value, problem } = asked.loading ? { value: undefined, problem: undefined } : asked;
  const offers = live ?? value;
  return {
    id,
    name: state?.agent?.name ?? setup?.agents.find((agent) => agent.id === id)?.name ?? id,
    mode: (state ? state.agent?.mode : agentMode) ?? offers?.mode,
    offers,
    // A session's own turn says what is wrong.
    problem: state ? undefined : problem,
    retry: () => setTries(tries + 1),
  };
}
