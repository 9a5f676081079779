import { limits } from "@wavedeck/protocol";
import { type FormEvent, type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { useComposition } from "../composer/useComposition.ts";
import { closeDialog } from "../navigation/dialog.ts";
import type { SessionAddress } from "../navigation/navigation.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions } from "../rpc/hooks.ts";
import { listingOf } from "../session-list/listing.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { useMessages } from "./messages.ts";

const selectAll = (field: HTMLInputElement | null): void => field?.select();

export function RenameDialog({ host, sessionId }: SessionAddress): ReactNode {
  const t = useMessages();
  const listing = listingOf(host);
  const [title, setTitle] = useState(listing.get(sessionId)?.summary.title ?? "");
  const [blank, setBlank] = useState(false);
  const blankId = useId();
  const { run, pending, problem } = useActions();
  const composition = useComposition();

  const save = (event: FormEvent): void => {
    event.preventDefault();
    if (!title.trim()) setBlank(true);
    else if (!pending) {
      run("rename", async (signal) => {
        await listing.rename(sessionId, title.trim());
        if (!signal.aborted) closeDialog();
      });
    }
  };
  const handleKey = (event: KeyboardEvent): void => {
    event.stopPropagation();
    if (composition.owns(event) && (event.key === "Enter" || event.key === "Escape")) event.preventDefault();
  };

  return (
    <Dialog title={t.title} className="compact" onClose={closeDialog}>
      <form className="stack" onSubmit={save}>
        <input
          ref={selectAll}
          className="input"
          aria-label={t.name}
          aria-invalid={blank}
          aria-describedby={blank ? blankId : undefined}
          autoComplete="off"
          maxLength={limits.title}
          value={title}
          onChange={({ target }) => {
            setTitle(target.value);
            setBlank(false);
          }}
          onKeyDown={handleKey}
          {...composition.handlers}
        />
        {blank && (
          <p id={blankId} role="alert" className="field-error small">
            {t.blank}
          </p>
        )}
        {problem && <ProblemView problem={problem} />}
        <div className="actions trailing">
          <Button onClick={closeDialog}>{t.cancel}</Button>
          <Button type="submit" variant="primary" aria-disabled={pending !== undefined}>
            {t.save}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
