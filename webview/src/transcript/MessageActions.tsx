import type { ReactNode } from "react";
import { CopyButton, IconButton } from "../ui/Button.tsx";
import { useMessages } from "./messages.ts";

/** Out of sight until the pointer or the focus is on the message, but always in the tab order. */
export function MessageActions(props: { text: string; copyLabel: string; onFork?: () => void }): ReactNode {
  const t = useMessages();
  return (
    <div className="message-actions">
      {props.text && <CopyButton text={props.text} label={props.copyLabel} />}
      {props.onFork && <IconButton icon="branch" label={t.fork} onClick={props.onFork} />}
    </div>
  );
}
