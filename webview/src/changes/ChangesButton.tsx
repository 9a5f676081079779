import "./changes.css";
import { useAtom, useAtomValue } from "jotai";
import { type ReactNode, useEffect, useState } from "react";
import { createPortal, flushSync } from "react-dom";
import type { Session } from "../session/session.ts";
import { Button } from "../ui/Button.tsx";
import { ChangesPanel } from "./ChangesPanel.tsx";
import { useMessages } from "./messages.ts";
import { reviewOf } from "./review.ts";

export function ChangesButton({ session }: { session: Session }): ReactNode {
  const t = useMessages();
  const review = reviewOf(session.host, session.id);
  const count = useAtomValue(review.allAtom).value?.files.length;
  const [open, setOpen] = useAtom(review.openAtom);
  const [button, setButton] = useState<HTMLButtonElement | null>(null);
  const chat = button?.closest<HTMLElement>(".chat");
  useEffect(() => review.watch(), [review]);

  const toggle = (): void => {
    if (!open) void review.refresh();
    setOpen(!open);
  };
  const close = (next: "button" | "composer"): void => {
    // What the panel covers can take no focus until it is gone.
    flushSync(() => setOpen(false));
    (next === "button" ? button : chat?.querySelector<HTMLElement>(".composer textarea"))?.focus();
  };
  return (
    <>
      <Button
        ref={setButton}
        variant="quiet"
        icon="changes"
        className="changes-button small"
        title={t.changes}
        aria-label={count === undefined ? t.changes : `${t.changes}: ${t.files(count)}`}
        aria-expanded={open}
        onClick={toggle}
      >
        {count}
      </Button>
      {open && chat && createPortal(<ChangesPanel review={review} chat={chat} onClose={close} />, chat)}
    </>
  );
}
