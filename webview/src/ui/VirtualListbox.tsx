import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useId, useRef } from "react";

const PAGE_ROWS = 10;

interface VirtualListboxProps<Row extends { key: string | null }> {
  label: string;
  className: string;
  rowClassName: string;
  rows: Row[];
  /** What a row is taken to measure until it has been drawn. */
  rowHeight: number;
  chosen: Row | undefined;
  onChoose(row: Row): void;
  /** After a click has chosen the row. */
  onClick?(): void;
  children(row: Row): ReactNode;
}

/** One tab stop, in which the choice follows the arrow keys, J and K. Only the rows in view are drawn. */
export function VirtualListbox<Row extends { key: string | null }>(props: VirtualListboxProps<Row>): ReactNode {
  const { label, className, rowClassName, rows, rowHeight, chosen, onChoose, onClick, children } = props;
  const id = useId();
  const at = chosen ? rows.indexOf(chosen) : -1;
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => String(rows[index]?.key), [rows]),
    estimateSize: () => rowHeight,
    // A screen reader is pointed at the chosen row, so it must exist.
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) =>
        [...new Set([...defaultRangeExtractor(range), Math.max(at, 0)])].sort((a, b) => a - b),
      [at],
    ),
    overscan: 4,
    paddingStart: 6,
    paddingEnd: 6,
  });
  // Rows that arrive above the chosen one must not scroll the list.
  useEffect(() => list.scrollToIndex(Math.max(at, 0)), [chosen?.key]);

  const move = (event: KeyboardEvent): void => {
    const steps: Record<string, number> = {
      ...{ ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 },
      ...{ PageDown: PAGE_ROWS, PageUp: -PAGE_ROWS, End: Infinity, Home: -Infinity },
    };
    const step = event.altKey || event.ctrlKey || event.metaKey ? undefined : steps[event.key];
    const row = step && rows[Math.max(0, Math.min(rows.length - 1, at + step))];
    if (!row) return;
    event.preventDefault();
    onChoose(row);
  };

  const drawn = list.getVirtualItems();
  return (
    <div
      ref={scroller}
      className={className}
      role="listbox"
      aria-label={label}
      aria-activedescendant={drawn.some(({ index }) => index === at) ? `${id}-${at}` : undefined}
      tabIndex={0}
      onKeyDown={move}
    >
      <div style={{ height: list.getTotalSize() }}>
        {drawn.map(({ key, index, start }) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the keys
          <div
            key={key}
            id={`${id}-${index}`}
            ref={list.measureElement}
            data-index={index}
            className={rowClassName}
            style={{ top: start }}
            role="option"
            aria-selected={index === at}
            aria-posinset={index + 1}
            aria-setsize={rows.length}
            onClick={() => {
              onChoose(rows[index] as Row);
              onClick?.();
            }}
          >
            {children(rows[index] as Row)}
          </div>
        ))}
      </div>
    </div>
  );
}
