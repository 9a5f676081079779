import type { Diff } from "@wavedeck/protocol";
import { type ReactNode, use } from "react";
import type { ChatAddress } from "../navigation/navigation.ts";
import { renameSession } from "../rename/rename.tsx";
import { IconButton } from "../ui/Button.tsx";
import { hasHiddenCharacters } from "../ui/Exact.tsx";
import { baseName } from "../ui/paths.ts";
import { useMessages } from "./messages.ts";
import { PlaceContext } from "./place.ts";
import { absolutePath, type FileReference, parseReference } from "./references.ts";
import { askIde } from "./serve.ts";

interface Wrapping {
  children: ReactNode;
}

function useOpener(file?: FileReference): (() => void) | undefined {
  const cwd = use(PlaceContext)?.cwd;
  const path = file && absolutePath(file.path, cwd);
  return path ? () => askIde("ide/openFile", { path, line: file?.line }) : undefined;
}

export function OpenFile({ file }: { file: FileReference }): ReactNode {
  const t = useMessages();
  const open = useOpener(file);
  return open && <IconButton icon="openFile" label={t.open(baseName(file.path))} onClick={open} />;
}

/** A shortcut for the pointer. It may stand inside a button, so the keyboard has `OpenFile` beside it instead. */
export function FileName({ file, children }: Wrapping & { file?: FileReference }): ReactNode {
  const open = useOpener(file);
  if (!open) return children;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions lint/a11y/useKeyWithClickEvents: as above
    <span
      className="file-name"
      onClick={(event) => {
        event.stopPropagation();
        open();
      }}
    >
      {children}
    </span>
  );
}

/** A code span, which opens the file that it names, if any. It is no button, since those do not wrap with the text. */
export function FileMention({ text, children }: Wrapping & { text: string }): ReactNode {
  const t = useMessages();
  const file = parseReference(text);
  const open = useOpener(file);
  if (!file || !open) return children;
  return (
    // biome-ignore lint/a11y/useSemanticElements: it has no address that a browser could follow
    <span
      role="link"
      tabIndex={0}
      className="file-mention"
      title={t.open(baseName(file.path))}
      onClick={open}
      onKeyDown={({ key, altKey }) => key === "Enter" && !altKey && open()}
    >
      {children}
    </span>
  );
}

export function ShowDiff({ diff, applied }: { diff: Diff; applied: boolean }): ReactNode {
  const t = useMessages();
  return <IconButton icon="diff" label={t.showDiff} onClick={() => askIde("ide/showDiff", { diff, applied })} />;
}

/** Not offered for a command with invisible characters, which a terminal may read as keys. */
export function RunInTerminal({ command }: { command: string }): ReactNode {
  const t = useMessages();
  const cwd = use(PlaceContext)?.cwd;
  if (!cwd || !command.trim() || hasHiddenCharacters(command)) return null;
  return <IconButton icon="run" label={t.runInTerminal} onClick={() => askIde("ide/terminal", { cwd, command })} />;
}

/** A session's title, which a click renames. */
export function Renames({ address, children }: Wrapping & { address: ChatAddress }): ReactNode {
  const t = useMessages();
  if (address.sessionId === null) return children;
  return (
    <button type="button" className="renames truncate" title={t.rename} onClick={() => renameSession(address)}>
      {children}
    </button>
  );
}
