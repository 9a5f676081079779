import { useSetAtom } from "jotai";
import type { KeyboardEvent, PointerEvent, ReactNode } from "react";
import { type Pane, panesAtom } from "../navigation/panes.ts";
import { useMessages } from "./messages.ts";

const SMALLEST_PX = 260;
const STEP = 0.05;
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -STEP,
  ArrowUp: -STEP,
  ArrowRight: STEP,
  ArrowDown: STEP,
  Home: -1,
  End: 1,
};

/** Shares out the room of the two panes that it lies between. */
export function Divider({ before, after, stacked }: { before: Pane; after: Pane; stacked: boolean }): ReactNode {
  const t = useMessages();
  const setPanes = useSetAtom(panesAtom);
  const both = before.share + after.share;
  const fraction = before.share / both;

  const extentAround = (divider: Element): { start: number; length: number } => {
    const first = (divider.previousElementSibling as Element).getBoundingClientRect();
    const last = (divider.nextElementSibling as Element).getBoundingClientRect();
    const [start, end] = stacked ? [first.top, last.bottom] : [first.left, last.right];
    return { start, length: end - start };
  };
  const moveTo = (divider: Element, wanted: number): void => {
    const least = Math.min(0.5, SMALLEST_PX / extentAround(divider).length);
    const share = both * Math.max(least, Math.min(1 - least, wanted));
    const shares = { [before.id]: share, [after.id]: both - share };
    setPanes((panes) => panes.map((pane) => ({ ...pane, share: shares[pane.id] ?? pane.share })));
  };
  const drag = ({ currentTarget: divider, pointerId, clientX, clientY }: PointerEvent): void => {
    if (!divider.hasPointerCapture(pointerId)) return;
    const { start, length } = extentAround(divider);
    moveTo(divider, ((stacked ? clientY : clientX) - start) / length);
  };
  const handleKey = (event: KeyboardEvent): void => {
    const step = KEY_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    moveTo(event.currentTarget, fraction + step);
  };

  return (
    <hr
      className="pane-divider"
      tabIndex={0}
      aria-label={t.resize}
      aria-orientation={stacked ? "horizontal" : "vertical"}
      aria-valuenow={Math.round(fraction * 100)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={drag}
      onDoubleClick={({ currentTarget }) => moveTo(currentTarget, 0.5)}
      onKeyDown={handleKey}
    />
  );
}
