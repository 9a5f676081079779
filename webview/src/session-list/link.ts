import type { AnchorHTMLAttributes, KeyboardEvent, MouseEvent } from "react";
import { hashOf, openBeside, openChat, type SessionAddress } from "../navigation/navigation.ts";
import { draggableSession } from "../panes/useSessionDrop.ts";
import { sessionOf } from "../session/session.ts";

export function wantsBeside(event: MouseEvent | KeyboardEvent): boolean {
  return event.ctrlKey || event.metaKey;
}

/** Props for a link that opens a session: by click, Enter or Space; beside with Ctrl or ⌘, or by dragging. */
export function sessionLink(address: SessionAddress, onOpened?: () => void): AnchorHTMLAttributes<HTMLAnchorElement> {
  const open = (event: MouseEvent | KeyboardEvent): void => {
    event.preventDefault();
    if (wantsBeside(event)) openBeside(address);
    else openChat(address);
    onOpened?.();
  };
  return {
    href: hashOf(address),
    onMouseDown: ({ button }) => button === 0 && sessionOf(address.host, address.sessionId).preload(),
    onClick: open,
    onKeyDown: (event) => event.key === " " && open(event),
    ...draggableSession(address),
  };
}
