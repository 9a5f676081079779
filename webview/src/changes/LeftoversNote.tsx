import "./files.css";
import type { Leftovers } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import { IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { relativeTo } from "../ui/paths.ts";
import { Scroller } from "../ui/Scroller.tsx";
import { useMessages } from "./messages.ts";

const MOST_SHOWN = 100;

/** The files that a rewind, an undo or a redo left as they were, and why. */
export function LeftoversNote(props: { leftovers: Leftovers; cwd: string; onDismiss(): void }): ReactNode {
  const t = useMessages();
  const { leftovers, cwd, onDismiss } = props;
  if (leftovers.length === 0) return null;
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
                  {t.doubts[reason]} {message}
                </span>
              </li>
            ))}
            {leftovers.length > MOST_SHOWN && <li className="muted">{t.more(leftovers.length - MOST_SHOWN)}</li>}
          </ul>
        </Scroller>
      </div>
      <IconButton icon="close" label={t.dismiss} onClick={onDismiss} />
    </div>
  );
}
