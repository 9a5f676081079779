import type { HistorySession, Recipient } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type MouseEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { FolderDialog } from "../folders/FolderDialog.tsx";
import { openChat } from "../navigation/navigation.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions, useQuery } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Icon } from "../ui/Icon.tsx";
import { withTilde } from "../ui/paths.ts";
import { useMessages } from "./messages.ts";

function RecipientLine({ recipient }: { recipient: Recipient }): ReactNode {
  const t = useMessages();
  return (
    <p className="history-fact line">
      <Icon name="cloud" className="muted" />
      <span className="grow">
        <strong>{t.recipient(recipient)}</strong>
        {recipient.model && ` · ${recipient.model}`}
      </span>
    </p>
  );
}

/** Closed this way, a dialog gives the focus back. */
const closeDialog = (event: MouseEvent): void => event.currentTarget.closest("dialog")?.close();

/** The button that goes ahead takes the focus, once it can. */
function Choices(props: { label: string; ready: boolean; onConfirm(event: MouseEvent): void }): ReactNode {
  const t = useMessages();
  const confirm = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (props.ready) confirm.current?.focus();
  }, [props.ready]);
  return (
    <div className="actions history-choices">
      <Button onClick={closeDialog}>{t.cancel}</Button>
      <Button ref={confirm} variant="primary" disabled={!props.ready} onClick={props.onConfirm}>
        {props.label}
      </Button>
    </div>
  );
}

export function SummaryDialog(props: { recipient: Recipient; onConfirm(): void; onClose(): void }): ReactNode {
  const t = useMessages();
  const confirm = (event: MouseEvent): void => {
    props.onConfirm();
    closeDialog(event);
  };
  return (
    <Dialog title={t.summarizeTitle} onClose={props.onClose}>
      <p>{t.summaryGoes}</p>
      <RecipientLine recipient={props.recipient} />
      <Choices label={t.summarize} ready onConfirm={confirm} />
    </Dialog>
  );
}

interface ContinueDialogProps {
  host: Host;
  session: HistorySession;
  folderExists: boolean;
  onClose(): void;
}

export function ContinueDialog({ host, session, folderExists, onClose }: ContinueDialogProps): ReactNode {
  const t = useMessages();
  const home = useAtomValue(host.infoAtom)?.home;
  const [picked, setPicked] = useState<string>();
  const [picking, setPicking] = useState(false);
  const cwd = picked ?? (folderExists ? session.cwd : null);
  const recipients = useQuery(host, "history/recipients", { cwd: cwd ?? undefined });
  const { run, pending, problem = recipients.problem } = useActions();
  const proceed = (): void =>
    run("continue", async (signal) => {
      const { sessionId } = await host.request("history/continue", {
        source: session.source,
        id: session.id,
        cwd: cwd ?? "",
      });
      if (!signal.aborted) openChat({ host, sessionId });
    });

  if (picking) {
    const pick = (path: string): void => {
      setPicked(path);
      setPicking(false);
    };
    return <FolderDialog host={host} onPick={pick} onClose={() => setPicking(false)} />;
  }
  return (
    <Dialog title={t.continueTitle} onClose={onClose}>
      <p>{t.continueCopies}</p>
      <div className="history-fact line">
        <Icon name={cwd ? "folder" : "warning"} className={cwd ? "muted" : "warning"} />
        <span className="grow">{cwd ? withTilde(home, cwd) : t.needsFolder}</span>
        <Button variant="link" onClick={() => setPicking(true)}>
          {t.chooseFolder}
        </Button>
      </div>
      {recipients.value?.conversation === null && <p>{t.noModelYet}</p>}
      {recipients.value?.conversation && (
        <>
          <p>{t.continueGoes}</p>
          <RecipientLine recipient={recipients.value.conversation} />
        </>
      )}
      {problem && <ProblemView problem={problem} />}
      <Choices
        label={t.confirmContinue}
        ready={cwd !== null && recipients.value !== undefined && !recipients.loading && !pending}
        onConfirm={proceed}
      />
    </Dialog>
  );
}
