import type { ReactNode } from "react";
import { CopyButton, IconButton } from "../ui/Button.tsx";
import { useMessages } from "./messages.ts";

interface MessageActionsProps {
  text: string;
  copyLabel: string;
  onFork?: () => void;
  onRewind?: () => void;
}

/** Out of sight until the pointer or the focus is on the message, but always in the tab order. */
export function MessageActions(props: MessageActionsProps): ReactNode {
  const t = useMessages();
  return (
    <div className="message-actions">
      {props.text && <CopyButton text={props.text} label={props.copyLabel} />}
      {props.onRewind && <IconButton icon="undo" label={t.rewind} onClick={props.onRewind} />}
      {props.onFork && <IconButton icon="branch" label={t.fork} onClick={props.onFork} />}
    </div>
  );
}
