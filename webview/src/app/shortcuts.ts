import { openHistory } from "../history/entry.tsx";
import { holdsShortcutKeys } from "../navigation/keys.ts";
import {
  closeChat,
  newChatAddress,
  openBeside,
  openChat,
  openChatAtom,
  openNewChat,
  toggleBoard,
} from "../navigation/navigation.ts";
import { focusedPaneAtom, panesAtom } from "../navigation/panes.ts";
import { store } from "../rpc/store.ts";
import { focusSearch } from "../search/SearchBar.tsx";
import { openNeighbour } from "../session-list/tree.ts";

const arrows: Record<string, () => void> = {
  ArrowDown: () => openNeighbour(1),
  ArrowUp: () => openNeighbour(-1),
};

const letters: Record<string, (shift: boolean) => void> = {
  N: (shift) => (shift ? openBeside(newChatAddress()) : openNewChat()),
  K: focusSearch,
  H: openHistory,
  B: toggleBoard,
  M: toggleHeaderFocus,
  O: (shift) => focusOtherPane(shift ? -1 : 1),
  Q: () => closeChat(store.get(openChatAtom)),
};

/** They work wherever the focus is, except in a dialog or a terminal, which keep their keys. */
export function listenForShortcuts(): void {
  const handleKey = (event: KeyboardEvent): void => {
    if (!event.altKey || event.isComposing || document.querySelector("dialog[open], .xterm:focus-within")) return;
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action(event.shiftKey);
  };
  addEventListener("keydown", handleKey, { capture: true });
}

function actionFor(event: KeyboardEvent): ((shift: boolean) => void) | undefined {
  const { key, code, shiftKey, ctrlKey, metaKey } = event;
  if (key in arrows) return shiftKey || ctrlKey || metaKey ? undefined : arrows[key];
  // The key's place stands in where the layout gives no Latin letter.
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace("Key", "");
  return holdsShortcutKeys(event) ? letters[letter] : undefined;
}

function focusOtherPane(step: number): void {
  const panes = store.get(panesAtom);
  const pane = panes.at((panes.indexOf(store.get(focusedPaneAtom)) + step) % panes.length);
  if (pane) openChat(pane.address);
}

/** Tab leads from the composer to the header only through every row of the conversation. */
function toggleHeaderFocus(): void {
  const pane = document.querySelector('.pane[data-focused="true"]');
  const inHeader = pane?.querySelector(".chat-header:focus-within");
  pane?.querySelector<HTMLElement>(inHeader ? ".composer textarea" : ".chat-header > h1 ~ button")?.focus();
}
