import type { MemoryNote } from "@wavedeck/protocol";
import { type FormEvent, type ReactNode, useRef, useState } from "react";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { MemoryForm } from "../settings/PersonalisationSection.tsx";
import { toast } from "../settings/Toasts.tsx";
import type { SectionProps } from "../settings/view.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Entry, EntryList, TabIntro } from "./EntryList.tsx";
import { useMemoryMessages } from "./memory-messages.ts";
import { useListing } from "./useListing.ts";

export function MemoryTab({ settings, view }: SectionProps): ReactNode {
  const t = useMemoryMessages();
  const { host, cwd } = settings;
  const listing = useListing(host, "memory/list", cwd ? { cwd } : null);
  const on = view.values.autoMemoryEnabled?.value === true;
  return (
    <>
      <TabIntro text={t.intro} onRefresh={listing.reload} />
      <MemoryForm settings={settings} view={view} quiet />
      {cwd ? (
        <EntryList listing={listing} label={t.list} empty={{ title: t.none, hint: on ? t.noneHint : t.offHint }}>
          {({ folder, notes }) =>
            notes.map((note) => (
              <NoteEntry key={note.file} host={host} cwd={cwd} folder={folder} note={note} onChange={listing.reload} />
            ))
          }
        </EntryList>
      ) : (
        <p className="muted">{t.noFolder}</p>
      )}
    </>
  );
}

interface NoteProps {
  host: Host;
  cwd: string;
  note: MemoryNote;
  onChange(): void;
}

function NoteEntry({ folder, ...props }: NoteProps & { folder: string }): ReactNode {
  const t = useMemoryMessages();
  const { host, note } = props;
  const [shown, show] = useState<"editor" | "deletion">();
  const opener = useRef<HTMLButtonElement>(null);
  const isIndex = note.file === "MEMORY.md";
  const title = isIndex ? t.index : note.title;
  const close = (): void => {
    show(undefined);
    opener.current?.focus();
  };
  return (
    <Entry
      name={title}
      source={note.type && (t.types[note.type] ?? note.type)}
      description={isIndex ? t.indexHint : note.description}
      problem={note.problem}
      file={shown === "editor" || note.problem ? { host, path: `${folder}/${note.file}` } : undefined}
      actions={
        <>
          <Button
            ref={opener}
            aria-label={t.openNote(title)}
            aria-expanded={shown === "editor"}
            disabled={!note.version}
            onClick={() => show("editor")}
          >
            {t.open}
          </Button>
          <IconButton icon="trash" label={t.deleteNote(title)} onClick={() => show("deletion")} />
        </>
      }
    >
      {shown === "editor" && <NoteEditor {...props} title={title} onClose={close} />}
      {shown === "deletion" && <NoteDeletion {...props} title={title} onClose={close} />}
    </Entry>
  );
}

type StepProps = NoteProps & { title: string; onClose(): void };

function NoteEditor({ host, cwd, note, title, onChange, onClose }: StepProps): ReactNode {
  const t = useMemoryMessages();
  // The list is read again meanwhile, and saving must notice if the file has changed.
  const [opened] = useState(note);
  const [text, setText] = useState(note.text);
  const { run, problem } = useActions();
  function save(event: FormEvent): void {
    event.preventDefault();
    run("save", async () => {
      await host.request("memory/save", { cwd, file: note.file, text, version: opened.version }).finally(onChange);
      toast(t.saved);
      onClose();
    });
  }
  return (
    <form className="stack" onSubmit={save}>
      <textarea
        className="input note-text"
        aria-label={t.textOf(title)}
        rows={Math.min(text.split("\n").length + 2, 20)}
        spellCheck={false}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {problem && <ProblemView problem={problem} />}
      <div className="actions">
        <Button type="submit" variant="primary" disabled={text === opened.text}>
          {t.save}
        </Button>
        <Button onClick={onClose}>{text === opened.text ? t.close : t.discard}</Button>
      </div>
    </form>
  );
}

function NoteDeletion({ host, cwd, note, title, onChange, onClose }: StepProps): ReactNode {
  const t = useMemoryMessages();
  const { run, problem } = useActions();
  const confirm = (): void =>
    run("delete", async () => {
      await host.request("memory/delete", { cwd, file: note.file });
      toast(t.deleted);
      onChange();
      onClose();
    });
  return (
    <Dialog title={t.deleteTitle} className="compact" onClose={onClose}>
      <p>{t.deleteWarning(title)}</p>
      {problem && <ProblemView problem={problem} />}
      <div className="actions trailing">
        <Button onClick={onClose}>{t.cancel}</Button>
        <Button className="destructive" onClick={confirm}>
          {t.delete}
        </Button>
      </div>
    </Dialog>
  );
}
