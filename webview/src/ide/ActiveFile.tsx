import type { Prompt } from "@wavedeck/protocol";
import { type Atom, atom, type Getter, useAtomValue, useSetAtom } from "jotai";
import { type ReactNode, useMemo } from "react";
import { draftOf } from "../composer/draft.ts";
import { isShell, merge, NOTHING_TYPED } from "../composer/prompt.ts";
import type { ChatAddress } from "../navigation/navigation.ts";
import { store } from "../rpc/store.ts";
import { type Session, sessionOf } from "../session/session.ts";
import { Chip } from "../ui/Chip.tsx";
import { Icon } from "../ui/Icon.tsx";
import { baseName } from "../ui/paths.ts";
import { activeFileAtom } from "./inbox.ts";
import { useMessages } from "./messages.ts";
import { absolutePath } from "./references.ts";

/** Holds until the editor shows another file. */
const removedAtom = atom(false);
store.sub(activeFileAtom, () => store.set(removedAtom, false));

/** The file that would go with this chat's next message. */
function offerAtomOf(address: ChatAddress): Atom<string | null> {
  const { host, sessionId } = address;
  const lastSentAtom = atom((get) => sessionId && lastSentFile(get, sessionOf(host, sessionId)));
  return atom((get) => {
    const path = get(activeFileAtom);
    if (!path || !host.ideView || get(removedAtom) || path === get(lastSentAtom)) return null;
    const { text, files } = get(draftOf(address).typedAtom);
    const isCommand = isShell(text) || /^\/[a-z-]*(\s|$)/.test(text);
    return isCommand || files.some((file) => file === path || file.startsWith(`${path}#L`)) ? null : path;
  });
}

/** Read from the conversation itself, so that it holds after a reload, and ends where the model's memory does. */
function lastSentFile(get: Getter, session: Session): string | undefined {
  // An `@` mention is relative, so an absolute path came from the IDE.
  const fromIde = ({ files }: Prompt): string | undefined =>
    files?.findLast((file) => absolutePath(file))?.replace(/#L\d+(-\d+)?$/, "");
  const queued = get(session.stateAtom)?.queue.map(({ prompt }) => fromIde(prompt)) ?? [];
  let file = queued.findLast(Boolean);
  for (const { itemAtom } of get(session.rows.listAtom).toReversed()) {
    const item = store.get(itemAtom);
    if (file || item.type === "clear" || item.type === "compaction") break;
    if (item.type === "user") file = fromIde(item.prompt);
  }
  return file;
}

export function includeActiveFile(address: ChatAddress): void {
  const path = store.get(offerAtomOf(address));
  if (path) draftOf(address).edit((typed) => merge(typed, { ...NOTHING_TYPED, files: [path] }));
}

export function ActiveFileChip({ address }: { address: ChatAddress }): ReactNode {
  const t = useMessages();
  const path = useAtomValue(useMemo(() => offerAtomOf(address), [address]));
  const setRemoved = useSetAtom(removedAtom);
  if (!path) return null;
  const picture = <Icon name="view" className="muted" />;
  return <Chip picture={picture} name={baseName(path)} title={t.activeFile(path)} onRemove={() => setRemoved(true)} />;
}
