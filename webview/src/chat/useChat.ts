import type { ModelRef, PermissionMode, SessionState, Setup } from "@wavedeck/protocol";
import { atom, useAtomValue } from "jotai";
import { useEffect, useLayoutEffect } from "react";
import { type HostedAgent, useAgent } from "../agents/useAgent.ts";
import { type Draft, draftOf } from "../composer/draft.ts";
import type { ChatAddress } from "../navigation/navigation.ts";
import { useAway } from "../rpc/remotes.ts";
import { type Session, sessionOf } from "../session/session.ts";
import { settingsOf } from "../settings/view.ts";
import { type Choices, newChatOf } from "./new-chat.ts";

export type Blocker =
  "loading" | "noHost" | "noModel" | "noFolder" | "neither" | "folderMissing" | "elsewhere" | "unopened";

/** One face for a new chat and for a session, so that the same composer serves both and keeps its focus. */
export interface ChatModel {
  session: Session | null;
  state: SessionState | null;
  setup: Setup | null;
  draft: Draft;
  cwd: string | null;
  model: ModelRef | null;
  mode: PermissionMode;
  agent: HostedAgent | undefined;
  blocker: Blocker | undefined;
  choose(choices: Choices): void;
  send(steer: boolean): void;
}

const nothingAtom = atom(null);

export function useChat(address: ChatAddress): ChatModel {
  const { host, sessionId } = address;
  const session = sessionId === null ? null : sessionOf(host, sessionId);
  // Before painting, so that the agent reads the transcript while the browser draws the frame.
  useLayoutEffect(() => session?.watch(), [session]);

  const newChat = newChatOf(host);
  const draft = draftOf(address);
  const state = useAtomValue(session?.stateAtom ?? nothingAtom);
  const attachProblem = useAtomValue(session?.attachProblemAtom ?? nothingAtom);
  const settings = useAtomValue(newChat.settingsAtom);
  const { cwd, model, mode } = session ? (state ?? { cwd: null, model: null, mode: "default" as const }) : settings;
  const setup = useAtomValue(settingsOf(host, cwd).setupAtom);

  useEffect(() => {
    draft.dropIfDelivered((id) => Boolean(session?.rows.get(id) ?? state?.queue.some((queued) => queued.id === id)));
  }, [draft, session, state]);
  const agent = useAgent(host, { cwd, model, state, agentMode: settings.agentMode, setup });
  const away = useAway(host);
  useEffect(() => {
    if (session && !away) void draft.dropIfStoredIn(session.id);
  }, [draft, session, away]);

  const findBlocker = (): Blocker | undefined => {
    if (attachProblem) return "unopened";
    if (!setup || (session && !state)) return away ? "noHost" : "loading";
    if (state?.activity === "elsewhere") return "elsewhere";
    if (state?.folderMissing) return "folderMissing";
    if (!model) return cwd ? "noModel" : "neither";
    return cwd ? undefined : "noFolder";
  };

  return {
    session,
    state,
    setup,
    draft,
    cwd,
    model,
    mode,
    agent,
    blocker: findBlocker(),
    choose: (choices) => void (session ? session.act("session/configure", choices) : newChat.choose(choices)),
    send(steer) {
      if (session)
        void draft.send((id, prompt) => host.request("session/send", { sessionId: session.id, id, prompt, steer }));
      else if (!newChat.starting) void draft.send((id, prompt) => newChat.start(id, prompt));
    },
  };
}
