import { atom } from "jotai";
import type { ReactNode } from "react";
import { flushSync } from "react-dom";
import { store } from "../rpc/store.ts";

/** The dialog that lies over the whole workbench, and so outlives the row or the pane that opened it. */
export const dialogAtom = atom<ReactNode>(null);

let opener: HTMLElement | null = null;

/** Takes a promise, because a dialog's code loads when it is first needed. */
export async function openDialog(dialog: Promise<ReactNode>): Promise<void> {
  const focused = document.activeElement as HTMLElement | null;
  // A menu is gone by the time its dialog closes, so its button takes the focus back.
  const menuButtonId = focused?.closest("[role=menu]")?.getAttribute("aria-labelledby");
  opener = menuButtonId ? document.getElementById(menuButtonId) : focused;
  store.set(dialogAtom, await dialog);
}

export function closeDialog(): void {
  flushSync(() => store.set(dialogAtom, null));
  // Chromium has already given it the focus, but can leave the caret elsewhere, and then typing does nothing.
  opener?.blur();
  opener?.focus();
}
