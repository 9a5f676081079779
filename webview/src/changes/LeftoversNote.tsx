import "./files.css";
import { useAtom } from "jotai";
import type { MouseEventHandler, ReactNode } from "react";
import { rewindOf } from "../rewind/rewind.ts";
import type { Session } from "../session/session.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { relativeTo } from "../ui/paths.ts";
import { Scroller } from "../ui/Scroller.tsx";
import { useMessages } from "./messages.ts";

const MOST_SHOWN = 100;

interface LeftoversNoteProps {
  session: Session;
  cwd: string;
  /** Redoes even what conflicts. */
  onInsist: MouseEventHandler;
}

/** The files that a rewind, an undo or a redo left as they were, and why. */
export function LeftoversNote({ session, cwd, onInsist }: LeftoversNoteProps): ReactNode {
  const t = useMessages();
  const [left, setLeft] = useAtom(rewindOf(session.host, session.id).leftAtom);
  if (!left) return null;
  const { leftovers, byRedo } = left;
  return (
    <div className="leftovers line" role="alert">
      <Icon name="warning" className="warning" />
      <div className="grow">
        <strong>{t.leftovers(leftovers.length)}</strong>
        <Scroller label={t.leftovers(leftovers.length)}>
          <ul className="plain-list small">
            {leftovers.slice(0, MOST_SHOWN).map(({ path, reason, message }) => (
              <li key={path}>
                {relativeTo(cwd, path)}{" "}
                <span className="muted">
                  · {t.doubts[reason]} {message}
                </span>
              </li>
            ))}
            {leftovers.length > MOST_SHOWN && <li className="muted">{t.more(leftovers.length - MOST_SHOWN)}</li>}
          </ul>
        </Scroller>
        {byRedo && leftovers.some(({ reason }) => reason === "conflict") && (
          <Button className="destructive" onClick={onInsist}>
            {t.redoAnyway}
          </Button>
        )}
      </div>
      <IconButton icon="close" label={t.dismiss} onClick={() => setLeft(null)} />
    </div>
  );
}
