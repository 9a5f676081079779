import { agentOf } from "@wavedeck/protocol";
import type { Engine, Turn } from "../engine/engine.ts";
import type { Keeper } from "../engine/hosted/host.ts";
import { builtInEngine } from "../engine/loop.ts";
import type { Session } from "./session.ts";

/** Our own loop, or the installed agent that the session's model names. */
export async function chooseEngine(session: Session, { settings, cwd }: Turn): Promise<Engine> {
  const { transcript } = session;
  const model = settings.runner(transcript.state.model);
  if (!model || !agentOf(model)) return builtInEngine(settings.target(transcript.state.model));
  const { AgentHost } = await import("../engine/hosted/host.ts");
  session.agentHost ??= new AgentHost(keeperOf(session));
  return session.agentHost.engine(settings, model, cwd);
}

/** It outlives the turn, and so holds only the session. */
const keeperOf = (session: Session): Keeper => ({
  state: () => session.transcript.state,
  save: (change) => session.transcript.saveState(() => change),
  runsOn: ({ provider }) => session.settings.runner(session.transcript.state.model)?.provider === provider,
  changed: () => session.changed(),
  watchFiles: async (turn, author) => (await session.recorder()).watch(turn, author),
});
