import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { IconButton } from "./Button.tsx";
import { useMessages } from "./messages.ts";

interface DialogProps {
  title: string;
  className?: string;
  onClose(): void;
  children: ReactNode;
}

/** Modal for as long as it is mounted. Focus starts in its first field. */
export function Dialog({ title, className = "", onClose, children }: DialogProps): ReactNode {
  const t = useMessages();
  const titleId = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  // Before painting, so that it is never seen while keys still go elsewhere.
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("input")?.focus();
  }, []);
  return (
    <dialog ref={dialog} className={`dialog stack ${className}`} aria-labelledby={titleId} onClose={onClose}>
      <div className="line">
        <h2 id={titleId} className="grow truncate">
          {title}
        </h2>
        <IconButton icon="close" label={t.close} onClick={() => dialog.current?.close()} />
      </div>
      {children}
    </dialog>
  );
}
