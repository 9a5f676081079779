import { useAtom } from "jotai";
import { type ReactNode, type RefObject, useEffect } from "react";
import { openChatAtom } from "../navigation/navigation.ts";
import { store } from "../rpc/store.ts";
import type { Session } from "../session/session.ts";
import type { Mark } from "../transcript/RowList.tsx";
import { FindBar } from "./FindBar.tsx";
import { findRequestAtomOf } from "./find.ts";

const MAC = /Mac/.test(navigator.userAgent);

export interface FindProps {
  session: Session;
  /** Holds the rows to search in. */
  frame: RefObject<HTMLElement | null>;
  onMark(mark: Mark | undefined): void;
}

/** The shortcut, and the bar once it is wanted. */
export function SessionFind(props: FindProps): ReactNode {
  const { session, frame } = props;
  const [request, setRequest] = useAtom(findRequestAtomOf(session.host, session.id));

  useEffect(() => {
    const open = (event: KeyboardEvent): void => {
      if (!(MAC ? event.metaKey : event.ctrlKey) || event.shiftKey || event.altKey || event.keyCode !== F_KEY) return;
      const { host, sessionId } = store.get(openChatAtom);
      const focused = host === session.host && sessionId === session.id && frame.current?.offsetParent;
      if (!focused || event.defaultPrevented || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      setRequest({ query: selectedLine(frame.current) });
    };
    addEventListener("keydown", open);
    return () => {
      removeEventListener("keydown", open);
      setRequest(null);
    };
  }, [session, frame, setRequest]);

  return request && <FindBar {...props} request={request} onClose={() => setRequest(null)} />;
}

/** Unlike `key` and `code`, this is right on both Cyrillic and Dvorak layouts. */
const F_KEY = 70;

function selectedLine(within: HTMLElement | null): string | undefined {
  const selection = getSelection();
  const text = within?.contains(selection?.anchorNode ?? null) ? String(selection).trim() : "";
  return text && !text.includes("\n") ? text : undefined;
}
