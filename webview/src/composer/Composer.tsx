import "./composer.css";
import type { Provider } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, type RefObject, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { HostedAgent } from "../agents/useAgent.ts";
import { AttachmentChip, FileChip } from "../attachments/Attachments.tsx";
import type { Host } from "../rpc/host.ts";
import { IconButton } from "../ui/Button.tsx";
import { Chip } from "../ui/Chip.tsx";
import { Icon } from "../ui/Icon.tsx";
import { OptionList } from "../ui/OptionList.tsx";
import type { Draft } from "./draft.ts";
import { useMessages } from "./messages.ts";
import { isSendable, isShell, merge, NOTHING_TYPED, withoutFile, withText } from "./prompt.ts";
import { useComposition } from "./useComposition.ts";
import { usePromptHistory } from "./usePromptHistory.ts";
import { useSuggestions } from "./useSuggestions.ts";

const STEER_KEYS = /Mac/.test(navigator.userAgent) ? "⌘↩" : "Ctrl+Enter";
/** More text than this fills the box at any width, so its invisible twin needs no more. */
const SIZING_TEXT = 3000;

interface ComposerProps {
  host: Host;
  draft: Draft;
  cwd: string | null;
  sessionId: string | null;
  providers: Provider[];
  agent?: HostedAgent;
  field: RefObject<HTMLTextAreaElement | null>;
  /** Why nothing can be written. */
  blocked?: string;
  busy: boolean;
  onSend(steer: boolean): void;
  onStop(): void;
  /** Shown after the draft's own. */
  chips?: ReactNode;
  /** The pickers in the bar beneath the text. */
  children: ReactNode;
}

export function Composer({
  host,
  draft,
  cwd,
  sessionId,
  providers,
  agent,
  field,
  blocked,
  busy,
  onSend,
  onStop,
  chips,
  children,
}: ComposerProps): ReactNode {
  const t = useMessages();
  const typed = useAtomValue(draft.typedAtom);
  const uploading = useAtomValue(draft.uploadsAtom) > 0;
  const [caret, setCaret] = useState(0);
  const { text } = typed;
  const whileBusy = agent ? t.placeholderWhileHosted : t.placeholderWhileBusy(STEER_KEYS);
  const sendable = blocked === undefined && !uploading && isSendable(typed);

  const replaceText = (next: string, nextCaret = next.length, files: string[] = []): void => {
    draft.edit((current) => merge({ ...current, text: next }, { ...NOTHING_TYPED, files }));
    flushSync(() => setCaret(nextCaret));
    field.current?.setSelectionRange(nextCaret, nextCaret);
  };
  const complete = (start: number, replacement: string, file?: string): void =>
    replaceText(text.slice(0, start) + replacement + text.slice(caret), start + replacement.length, file ? [file] : []);
  const suggestions = useSuggestions({ host, cwd, sessionId, providers, agent, text, caret, complete });
  const recall = usePromptHistory(host, cwd, replaceText);
  const composition = useComposition();

  const send = (steer: boolean): void => {
    field.current?.focus();
    if (sendable) onSend(steer);
  };
  const handleKey = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    // The Escape that cancels a candidate must not reach the chat and stop the turn.
    if (composition.owns(event)) event.stopPropagation();
    else if (suggestions.handleKey(event) || recall(event)) return;
    else if (event.key === "Enter" && !event.shiftKey && !event.altKey) {
      event.preventDefault();
      send(event.ctrlKey || event.metaKey);
    }
  };
  const pasteFiles = (event: ClipboardEvent): void => {
    const { files, types } = event.clipboardData;
    // Office programs put a picture of the copied text beside the text itself.
    if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    void draft.attach([...files]);
  };

  return (
    <div className="composer" data-shell={isShell(text)}>
      {(suggestions.active || suggestions.foundNothing) && (
        <div className="popup suggestions">
          <OptionList control={suggestions} label={t.suggestions} />
          {suggestions.foundNothing && <p className="menu-label">{t.noFiles}</p>}
        </div>
      )}
      {isShell(text) && (
        <p className="shell-mode line small" role="status">
          <Icon name="terminal" />
          {t.shellMode}
        </p>
      )}
      {suggestions.awaiting && (
        <p className="argument-hint muted small truncate" role="status">
          <code>{suggestions.awaiting.argumentHint}</code> {suggestions.awaiting.description}
        </p>
      )}
      <DraftChips host={host} draft={draft} more={chips} />
      <div className="composer-text" data-text={text.slice(0, SIZING_TEXT)}>
        <textarea
          ref={field}
          rows={2}
          aria-label={t.message}
          placeholder={blocked ?? (busy ? whileBusy : t.placeholder)}
          disabled={blocked !== undefined}
          spellCheck={false}
          value={text}
          onChange={({ target }) => {
            draft.edit((current) => withText(current, target.value));
            setCaret(target.selectionStart);
          }}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
          onKeyDown={handleKey}
          onPaste={pasteFiles}
          {...composition.handlers}
          {...suggestions.fieldProps}
        />
      </div>
      <div className="composer-bar">
        <AttachButton draft={draft} disabled={blocked !== undefined} />
        {children}
        {busy && <IconButton icon="stop" className="stop" label={t.stop} onClick={onStop} />}
        <IconButton icon="arrowUp" variant="primary" label={t.send} disabled={!sendable} onClick={() => send(false)} />
      </div>
    </div>
  );
}

function DraftChips({ host, draft, more }: { host: Host; draft: Draft; more: ReactNode }): ReactNode {
  const t = useMessages();
  const { files, attachments } = useAtomValue(draft.typedAtom);
  const uploading = useAtomValue(draft.uploadsAtom) > 0;
  const detach = (id: string): void =>
    draft.edit((typed) => ({ ...typed, attachments: typed.attachments.filter((other) => other.id !== id) }));
  return (
    <div className="chips">
      {files.map((path) => (
        <FileChip key={path} path={path} onRemove={() => draft.edit((typed) => withoutFile(typed, path))} />
      ))}
      {attachments.map((attachment) => (
        <AttachmentChip
          key={attachment.id}
          host={host}
          attachment={attachment}
          onRemove={() => detach(attachment.id)}
        />
      ))}
      {uploading && <Chip picture={<Icon name="spinner" className="muted" />} name={t.uploading} />}
      {more}
    </div>
  );
}

function AttachButton({ draft, disabled }: { draft: Draft; disabled: boolean }): ReactNode {
  const t = useMessages();
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon="attachment" label={t.attach} disabled={disabled} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          void draft.attach([...(target.files ?? [])]);
          // Otherwise picking the same file again would not count as a change.
          target.value = "";
        }}
      />
    </>
  );
}
