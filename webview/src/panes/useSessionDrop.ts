import { type DragEvent, type HTMLAttributes, useState } from "react";
import { openBeside } from "../navigation/navigation.ts";
import { type Pane, type SessionAddress, stackedAtom } from "../navigation/panes.ts";
import { store } from "../rpc/store.ts";

type Side = "before" | "after";

/** Not in the drag's own data, which another window could read but not open. */
let dragged: SessionAddress | undefined;

/** Props that let an element be dragged onto a pane. */
export function draggableSession(address: SessionAddress): HTMLAttributes<HTMLElement> {
  return {
    draggable: true,
    onDragStart({ currentTarget }) {
      dragged = address;
      // Listens on the element itself, which hears the end even if its list has dropped it by then.
      currentTarget.addEventListener("dragend", () => (dragged = undefined), { once: true });
    },
  };
}

/** Props that make a pane open a dropped session on the side where it fell. */
export function useSessionDrop(pane: Pane): HTMLAttributes<HTMLElement> & { "data-drop"?: Side } {
  const [side, setSide] = useState<Side>();
  return {
    "data-drop": side,
    onDragOver(event) {
      if (!dragged) return;
      event.preventDefault();
      setSide(sideOf(event));
    },
    onDragLeave: () => setSide(undefined),
    onDrop(event) {
      setSide(undefined);
      if (!dragged) return;
      event.preventDefault();
      openBeside(dragged, pane, sideOf(event));
    },
  };
}

function sideOf({ currentTarget, clientX, clientY }: DragEvent): Side {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  const along = store.get(stackedAtom) ? (clientY - top) / height : (clientX - left) / width;
  return along < 0.5 ? "before" : "after";
}
