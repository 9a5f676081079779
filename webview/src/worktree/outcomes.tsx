import "./worktree.css";
import type { Result } from "@wavedeck/protocol";
import { type ReactNode, useEffect } from "react";
import type { SessionAddress } from "../navigation/navigation.ts";
import { useActions } from "../rpc/hooks.ts";
import { store } from "../rpc/store.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Icon, type IconName } from "../ui/Icon.tsx";
import { outcomeAtom } from "./atoms.ts";
import { useMessages } from "./messages.ts";
import { restoreSession } from "./restore.ts";

const SHOWN_MS = 5000;

const dismiss = (): void => store.set(outcomeAtom, null);

export function announce(text: string): void {
  store.set(outcomeAtom, <Done key={text} text={text} />);
}

/** Stays until it is dismissed, so that the keyboard has time to reach Undo. */
export function announceDeletion(address: SessionAddress, title: string, result: Result<"session/delete">): void {
  if (!result.restorable && !result.warning) return;
  store.set(outcomeAtom, <Deleted key={address.sessionId} address={address} title={title} {...result} />);
}

function Done({ text }: { text: string }): ReactNode {
  useEffect(() => {
    const timer = setTimeout(dismiss, SHOWN_MS);
    return () => clearTimeout(timer);
  }, []);
  return <Toast icon="done" text={text} />;
}

function Deleted(props: { address: SessionAddress; title: string } & Result<"session/delete">): ReactNode {
  const t = useMessages();
  const { run, pending, problem } = useActions();
  const detail = problem?.message ?? props.warning;
  return (
    <Toast icon={detail ? "warning" : "trash"} text={t.deleted(props.title)} detail={detail}>
      {props.restorable && (
        <Button variant="link" onClick={() => pending || run("restore", () => restoreSession(props.address))}>
          {t.undo}
        </Button>
      )}
    </Toast>
  );
}

function Toast(props: { icon: IconName; text: string; detail?: string; children?: ReactNode }): ReactNode {
  const t = useMessages();
  return (
    <div className="toast line outcome">
      <Icon name={props.icon} className={props.detail ? "warning" : "muted"} />
      <div className="grow">
        <p>{props.text}</p>
        {props.detail && (
          <p className="muted small" lang="en">
            {props.detail}
          </p>
        )}
      </div>
      {props.children}
      <IconButton icon="close" label={t.dismiss} onClick={dismiss} />
    </div>
  );
}
