import { openHelp } from "../help/help.tsx";
import "./chat.css";
import type { Problem } from "@wavedeck/protocol";
import { type PrimitiveAtom, useAtom, useAtomValue } from "jotai";
import { type KeyboardEvent, type ReactNode, type Ref, useEffect, useMemo, useRef, useState } from "react";
import { AgentControls, AgentNotice } from "../agents/entry.ts";
import { focusAsk } from "../asks/focus.ts";
import { Composer } from "../composer/Composer.tsx";
import { ConnectScreen } from "../connect/ConnectScreen.tsx";
import { pickFolder } from "../folders/pick.tsx";
import { HostGate, HostNotice, HostPicker } from "../hosts/entry.tsx";
import { ActiveFileChip, includeActiveFile } from "../ide/slots.tsx";
import { type ChatAddress, openChatAtom } from "../navigation/navigation.ts";
import { ContextMeter } from "../pickers/ContextMeter.tsx";
import { ModelPicker } from "../pickers/ModelPicker.tsx";
import { ModePicker } from "../pickers/ModePicker.tsx";
import { ProblemView } from "../problems/ProblemView.tsx";
import { renameSession } from "../rename/rename.tsx";
import { resumeSession } from "../resume/resume.tsx";
import { AfterRewind, openRewind } from "../rewind/entry.tsx";
import { useAway } from "../rpc/remotes.ts";
import { store } from "../rpc/store.ts";
import { isBusy, type Session } from "../session/session.ts";
import { forkSession } from "../session-actions/actions.tsx";
import { useMessages as useActionMessages } from "../session-actions/messages.ts";
import { SettingsNotices } from "../settings/Notices.tsx";
import { openModels, settingsCommands } from "../settings/open.ts";
import { Transcript } from "../transcript/entry.tsx";
import type { TranscriptHandle } from "../transcript/Transcript.tsx";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Loading, Opening } from "../ui/Loading.tsx";
import { beforeSession } from "./before-session.ts";
import { ChatHeader } from "./ChatHeader.tsx";
import { useMessages } from "./messages.ts";
import { switchHost } from "./new-chat.ts";
import { SessionPanels } from "./SessionPanels.tsx";
import { type Blocker, useChat } from "./useChat.ts";
import { useFileDrop } from "./useFileDrop.ts";
import { Welcome } from "./Welcome.tsx";

export function Chat({ address }: { address: ChatAddress }): ReactNode {
  const t = useMessages();
  const { host } = address;
  const chat = useChat(address);
  const { session, state, setup, draft, cwd, agent, blocker } = chat;
  const field = useRef<HTMLTextAreaElement>(null);
  const transcript = useRef<TranscriptHandle>(null);
  const [pickingModel, setPickingModel] = useState(false);
  const fileDrop = useFileDrop((files) => void draft.attach(files));
  const providers = setup?.providers ?? [];
  const away = useAway(host);
  const busy = isBusy(state) && !away;
  const known = (session ? state : setup) !== null;

  const focusComposer = (): void => field.current?.focus();
  // A chat that takes a while to load does not take the caret from a field that got it meanwhile.
  const opening = useMemo(() => ({ address, focused: document.activeElement }), [address]);
  useEffect(() => {
    const movedOn = document.activeElement !== opening.focused && document.activeElement?.matches("input, textarea");
    if (!blocker && !movedOn && opening.address === store.get(openChatAtom)) field.current?.focus();
  }, [blocker, opening]);

  const stop = (): void => {
    void session?.act("session/stop", {});
    focusComposer();
  };
  const viewCommands = new Map([
    ["/model", () => setPickingModel(true)],
    ["/help", () => openHelp({ ...address, cwd, agent })],
    ["/resume", () => resumeSession(host)],
    ["/rewind", () => openRewind(session)],
    ["/rename", () => renameSession(address)],
  ]);
  const send = (steer: boolean): void => {
    const text = store.get(draft.typedAtom).text.trim();
    const command = viewCommands.get(text) ?? settingsCommands.get(text) ?? beforeSession(chat, text);
    if (command) {
      draft.edit((typed) => ({ ...typed, text: "" }));
      command();
    } else {
      includeActiveFile(address);
      chat.send(steer && busy && !agent);
      transcript.current?.scrollToEnd();
    }
  };
  const handleKey = (event: KeyboardEvent<HTMLElement>): void => {
    if (event.defaultPrevented || event.nativeEvent.isComposing || (event.target as Element).closest("dialog")) return;
    if (event.key === "Escape" && busy) stop();
    if (event.key === "Enter" && event.altKey) {
      event.preventDefault();
      focusAsk(event.currentTarget);
    }
  };

  const body = (): ReactNode => {
    if (session && away && !known) return <HostGate host={host} conversation />;
    if (session) return <SessionBody key={session.id} session={session} transcript={transcript} />;
    if (setup && chat.model)
      return <Welcome host={host} cwd={cwd} agent={agent?.name} onPick={(path) => chat.choose({ cwd: path })} />;
    return (
      <>
        <div className="host-bar">
          <HostPicker host={host} onPick={(next) => switchHost(host, next)} />
        </div>
        {setup ? <ConnectScreen key={host.id} host={host} /> : away ? <HostGate host={host} /> : <Loading />}
      </>
    );
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: these are shortcuts for controls inside it
    <div className="chat" data-away={away} onKeyDown={handleKey} {...fileDrop}>
      <ChatHeader address={address} state={state} />
      <SettingsNotices host={host} cwd={cwd} />
      {body()}
      <div className="dock column">
        {known && <HostNotice host={host} />}
        {session && state && (
          <SessionPanels key={session.id} session={session} state={state} draft={draft} focusComposer={focusComposer} />
        )}
        {session && state && (
          <AfterRewind session={session} state={state} onJump={() => transcript.current?.scrollToEnd()} />
        )}
        {session && <Failure problemAtom={session.actionProblemAtom} />}
        <Failure problemAtom={draft.problemAtom} />
        {session && state && blocker && <Blocked session={session} blocker={blocker} />}
        {agent && !state?.agent?.offers && !busy && <AgentNotice agent={agent} />}
        <Composer
          host={host}
          draft={draft}
          cwd={cwd}
          sessionId={address.sessionId}
          providers={providers}
          agent={agent}
          field={field}
          blocked={blocker && t.blocked[blocker]}
          busy={busy}
          onSend={send}
          onStop={stop}
          chips={<ActiveFileChip address={address} />}
        >
          {agent && (
            <AgentControls
              agent={agent}
              disabled={blocker !== undefined}
              onMode={(agentMode) => chat.choose({ agentMode })}
            />
          )}
          {known && !agent && (
            <ModePicker value={chat.mode} disabled={blocker !== undefined} onChange={(mode) => chat.choose({ mode })} />
          )}
          {known && (
            <ModelPicker
              providers={providers}
              agents={setup?.agents ?? []}
              agent={agent}
              value={chat.model}
              onChange={(model) => chat.choose({ model })}
              open={pickingModel}
              onOpenChange={setPickingModel}
              returnFocus={focusComposer}
            />
          )}
          <span className="grow" />
          {state && (!agent || state.context.limit > 0) && <ContextMeter context={state.context} usage={state.usage} />}
        </Composer>
      </div>
    </div>
  );
}

function SessionBody({ session, transcript }: { session: Session; transcript: Ref<TranscriptHandle> }): ReactNode {
  const state = useAtomValue(session.stateAtom);
  const problem = useAtomValue(session.attachProblemAtom);
  if (problem) {
    return (
      <div className="empty-state">
        <ProblemView problem={problem} onRetry={() => session.attach()} />
      </div>
    );
  }
  if (!state) return <Opening />;
  return <Transcript ref={transcript} session={session} cwd={state.cwd} idle={state.activity === "idle"} />;
}

function Failure({ problemAtom }: { problemAtom: PrimitiveAtom<Problem | null> }): ReactNode {
  const [problem, setProblem] = useAtom(problemAtom);
  return problem && <ProblemView problem={problem} onDismiss={() => setProblem(null)} />;
}

/** The composer's placeholder says the same, but a draft may be covering it. */
function Blocked({ session, blocker }: { session: Session; blocker: Blocker }): ReactNode {
  const t = useMessages();
  const actions = useActionMessages();
  const move = (): void => pickFolder(session.host, (cwd) => void session.act("session/move", { cwd }));
  return (
    <p className="line muted small">
      <Icon name="info" />
      {t.blocked[blocker]}
      {blocker === "folderMissing" && (
        <Button variant="link" onClick={move}>
          {t.moveSession}
        </Button>
      )}
      {blocker === "elsewhere" && (
        <Button variant="link" onClick={() => forkSession({ host: session.host, sessionId: session.id })}>
          {actions.fork}
        </Button>
      )}
      {blocker === "noModel" && (
        <Button variant="link" onClick={openModels}>
          {t.connectModel}
        </Button>
      )}
    </p>
  );
}
