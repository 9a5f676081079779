import "./find.css";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { useComposition } from "../composer/useComposition.ts";
import { holdsShortcutKeys, withKeys } from "../navigation/keys.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import type { FindRequest } from "./find.ts";
import { useMessages } from "./messages.ts";
import type { FindProps } from "./SessionFind.tsx";
import { LONGEST_QUERY, useFind } from "./useFind.ts";

/** With the signs and the Alt keys of the IDE's own find bar. */
const SWITCHES = [
  { name: "matchCase", sign: "Cc", key: "C" },
  { name: "wholeWord", sign: "W", key: "W" },
  { name: "regex", sign: ".*", key: "X" },
] as const;

export function FindBar({
  request,
  onClose,
  ...props
}: FindProps & { request: FindRequest; onClose(): void }): ReactNode {
  const t = useMessages();
  const { query, setQuery, count, mistake, problem, move } = useFind(props, request);
  const field = useRef<HTMLInputElement>(null);
  const [opener] = useState(document.activeElement);
  const composition = useComposition();
  const noteId = useId();
  useEffect(() => {
    const take = (): void => {
      field.current?.focus();
      field.current?.select();
    };
    take();
    if (request.query === undefined) return;
    // By then the text is in the field, and a chat that has just opened has focused its composer.
    const timer = setTimeout(take);
    return () => clearTimeout(timer);
  }, [request]);

  const close = (): void => {
    const log = props.frame.current?.querySelector<HTMLElement>("[role=log]");
    (opener instanceof HTMLTextAreaElement && !opener.disabled ? opener : log)?.focus();
    onClose();
  };
  // In the conversation too, Escape is for the bar while it is open, and stops no turn.
  useEffect(() => {
    const log = props.frame.current?.querySelector<HTMLElement>("[role=log]");
    const closeOnEscape = (event: globalThis.KeyboardEvent): void => {
      if (event.key !== "Escape" || (event.target as Element).closest("dialog")) return;
      event.preventDefault();
      onClose();
    };
    log?.addEventListener("keydown", closeOnEscape);
    return () => log?.removeEventListener("keydown", closeOnEscape);
  }, [props.frame, onClose]);
  const toggle = (name: (typeof SWITCHES)[number]["name"]): void => setQuery({ ...query, [name]: !query[name] });
  const handleKey = (event: KeyboardEvent<HTMLElement>): void => {
    const chosen = holdsShortcutKeys(event.nativeEvent) && SWITCHES.find(({ key }) => event.code === `Key${key}`);
    const steps = event.key === "F3" || (event.key === "Enter" && !event.altKey && event.target === field.current);
    if (composition.owns(event)) {
      event.stopPropagation();
      return;
    }
    if (chosen) toggle(chosen.name);
    else if (steps) move(event.shiftKey ? -1 : 1);
    else if (event.key === "Escape") close();
    else return;
    // This also keeps the chat from taking the Escape as a Stop.
    event.preventDefault();
  };

  const failure = problem && (problem.code === "tooLarge" ? t.tooSlow : `${t.failed} ${problem.message}`);
  const error = mistake ? `${t.badRegex} ${mistake}` : failure;
  const tally = (): string => {
    if (!count) return query.text && !error ? t.searching : "";
    return count.of === 0 ? t.none : `${count.at}/${count.of}${count.complete ? "" : "+"}`;
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: these are shortcuts for controls inside it
    <div className="find" onKeyDown={handleKey}>
      <div className="find-line">
        <div className="find-field">
          <Icon name="search" className="muted" />
          <input
            ref={field}
            aria-label={t.find}
            aria-invalid={mistake !== undefined}
            aria-describedby={error ? noteId : undefined}
            placeholder={t.find}
            spellCheck={false}
            maxLength={LONGEST_QUERY}
            value={query.text}
            onChange={({ target }) => setQuery({ ...query, text: target.value })}
            {...composition.handlers}
          />
          {SWITCHES.map(({ name, sign, key }) => (
            <Button
              key={name}
              variant="quiet"
              aria-label={t.switches[name]}
              title={withKeys(t.switches[name], key)}
              aria-pressed={query[name] === true}
              onClick={() => toggle(name)}
            >
              <span data-sign={sign} />
            </Button>
          ))}
        </div>
        <output className="find-count muted small" title={count?.complete === false ? t.partial : undefined}>
          <span className={count ? undefined : "loading"}>{tally()}</span>
        </output>
        <IconButton icon="arrowUp" label={t.previous} disabled={!count?.of} onClick={() => move(-1)} />
        <IconButton icon="arrowDown" label={t.next} disabled={!count?.of} onClick={() => move(1)} />
        <IconButton icon="close" label={t.close} onClick={close} />
      </div>
      {error && (
        <p id={noteId} className="find-error small" role="alert">
          {error}
        </p>
      )}
    </div>
  );
}
