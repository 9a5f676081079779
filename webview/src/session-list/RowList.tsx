import {
  type HTMLAttributes,
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  useImperativeHandle,
  useRef,
  useState,
  useSyncExternalStore,
} from "react";
import { flushSync } from "react-dom";

const OVERSCAN = 2;

export interface RowListHandle {
  focus(index: number): void;
  reveal(index: number): void;
}

interface RowListProps<Row> extends Omit<HTMLAttributes<HTMLElement>, "children"> {
  ref?: Ref<RowListHandle>;
  label: string;
  rows: readonly Row[];
  rowHeight: number;
  keyOf(row: NoInfer<Row>): string;
  /** Rows that the arrow keys pass over. Tab still stops at them. */
  skipped?(row: Row): boolean;
  children(row: Row, index: number): ReactNode;
}

function onResize(listener: () => void): () => void {
  addEventListener("resize", listener);
  return () => removeEventListener("resize", listener);
}

/**
 * Draws only the rows in view. They have one height, so nothing is measured and their number costs nothing.
 * The focused row and its neighbours stay drawn, so that scrolling never drops the focus and Tab reaches every row.
 */
export function RowList<Row>(props: RowListProps<Row>): ReactNode {
  const { ref, label, rows, rowHeight, keyOf, skipped, children, className = "", ...rest } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const [focused, setFocused] = useState<number>();
  const inView = Math.ceil(useSyncExternalStore(onResize, () => innerHeight) / rowHeight);

  const reveal = (index: number): void => {
    const element = scroller.current as HTMLElement;
    const lowest = (index + 1) * rowHeight - element.clientHeight;
    element.scrollTop = Math.min(Math.max(element.scrollTop, lowest), index * rowHeight);
  };
  const focus = (index: number): void => {
    flushSync(() => setFocused(index));
    reveal(index);
    scroller.current?.querySelector<HTMLElement>(`[data-index="${index}"] :is(a, button)`)?.focus();
  };
  useImperativeHandle(ref, () => ({ focus, reveal }));

  const nextStop = (from: number, step: number): number | undefined => {
    for (let moved = 1; moved <= rows.length; moved++) {
      const index = (from + moved * step + rows.length) % rows.length;
      if (!skipped?.(rows[index] as Row)) return index;
    }
    return undefined;
  };
  const handleKey = (event: KeyboardEvent, at: number): void => {
    const moves: Record<string, [from: number, step: number]> = {
      ArrowDown: [at, 1],
      ArrowUp: [at, -1],
      Home: [-1, 1],
      End: [rows.length, -1],
    };
    const move = moves[event.key];
    if (!move || event.altKey || (event.target as Element).closest("[role=menu]")) return;
    event.preventDefault();
    focus(nextStop(...move) ?? at);
  };

  const first = Math.max(0, Math.min(top, rows.length - inView) - OVERSCAN);
  const near = Array.from({ length: inView + 2 * OVERSCAN }, (_, offset) => first + offset);
  const kept = focused === undefined ? [] : [focused - 1, focused, focused + 1];
  const drawn = [...new Set([...near, ...kept])].filter((index) => index in rows).sort((a, b) => a - b);
  return (
    <div
      ref={scroller}
      className={`row-list ${className}`}
      onScroll={({ currentTarget }) => setTop(Math.floor(currentTarget.scrollTop / rowHeight))}
      {...rest}
    >
      <ul className="plain-list" aria-label={label} style={{ height: rows.length * rowHeight }}>
        {drawn.map((index) => (
          <li
            key={keyOf(rows[index] as Row)}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={rows.length}
            style={{ top: index * rowHeight, height: rowHeight }}
            onFocus={() => setFocused(index)}
            // Before a row's menu button, which would take the down arrow for itself.
            onKeyDownCapture={(event) => handleKey(event, index)}
          >
            {children(rows[index] as Row, index)}
          </li>
        ))}
      </ul>
    </div>
  );
}
