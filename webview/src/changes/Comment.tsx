import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useEffect, useRef, useState } from "react";
import { draftOf } from "../composer/draft.ts";
import { merge } from "../composer/prompt.ts";
import type { SessionAddress } from "../navigation/navigation.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { type Spot, toComment } from "./comments.ts";
import { useMessages } from "./messages.ts";

interface CommentProps {
  address: SessionAddress;
  path: string;
  exists: boolean;
  /** The form shows while there is one. */
  spot: Spot | undefined;
  onSpot(spot: Spot | undefined): void;
  showComposer?: () => void;
}

/** Adds a remark on one line to the message that the user is writing. */
export function Comment({ address, path, exists, spot, onSpot, showComposer }: CommentProps): ReactNode {
  const t = useMessages();
  const [text, setText] = useState("");
  const [added, setAdded] = useState(false);
  const form = useRef<HTMLFormElement>(null);
  const field = useRef<HTMLInputElement>(null);
  const opener = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!spot || form.current?.contains(document.activeElement)) return;
    opener.current = document.activeElement as HTMLElement;
    field.current?.focus();
  }, [spot]);

  const close = (sent: boolean): void => {
    setAdded(sent);
    setText("");
    onSpot(undefined);
    opener.current?.focus();
  };
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    if (spot) draftOf(address).edit((typed) => merge(typed, toComment(path, exists, spot, text)));
    close(true);
  };
  const handleKey = (event: KeyboardEvent): void => {
    if (event.key !== "Escape" || event.nativeEvent.isComposing) return;
    event.preventDefault();
    close(false);
  };

  if (!spot) {
    return (
      added && (
        <p className="comment line muted small" role="status">
          <Icon name="done" className="success" />
          <span className="grow">{t.commentAdded}</span>
          {showComposer && (
            <Button variant="link" onClick={showComposer}>
              {t.showMessage}
            </Button>
          )}
        </p>
      )
    );
  }
  return (
    <form ref={form} className="comment stack" onSubmit={submit} onKeyDown={handleKey}>
      <div className="line small">
        <label className="line muted">
          {t.commentLine}
          <input
            className="input"
            type="number"
            min={1}
            required
            value={spot.line || ""}
            onChange={({ target }) => onSpot({ line: target.valueAsNumber })}
          />
        </label>
        <code className="grow truncate muted">{spot.removed && `− ${spot.removed.trim()}`}</code>
        <IconButton icon="close" label={t.cancelComment} onClick={() => close(false)} />
      </div>
      <div className="line">
        <input
          ref={field}
          className="input"
          aria-label={t.comment}
          placeholder={t.commentHint}
          autoComplete="off"
          required
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <Button type="submit" variant="primary">
          {t.addComment}
        </Button>
      </div>
    </form>
  );
}
