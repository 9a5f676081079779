import "./transcript.css";
import { useVirtualizer } from "@tanstack/react-virtual";
import { useAtomValue } from "jotai";
import {
  type ReactNode,
  type Ref,
  useCallback,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import type { Row, Rows } from "../session/rows.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { estimateHeight } from "./estimate.ts";
import { useMessages } from "./messages.ts";

const AT_END_PX = 12;
/** The next page is asked for this many rows before the reader would run out. */
const PRELOAD_ROWS = 12;
const LOAD_BUTTON_PX = 36;

export interface RowListHandle {
  scrollToEnd(): void;
}

/** A row that stands out. Each new object brings it into view, and is told once it is there. */
export interface Mark {
  id: string;
  onShown?(row: HTMLElement): void;
}

interface RowListProps {
  source: Rows;
  mark?: Mark;
  loadOlder(): void;
  /** These two are for a source that stops short of the conversation's end. */
  loadNewer?(): void;
  showLatest?(): void;
  children(row: Row, last: boolean): ReactNode;
  ref?: Ref<RowListHandle>;
}

/** Draws only the rows in view, and stays at the end until the reader scrolls away from it. */
export function RowList({ source, mark, loadOlder, loadNewer, showLatest, children, ref }: RowListProps): ReactNode {
  const t = useMessages();
  const rows = useAtomValue(source.listAtom);
  const cursor = useAtomValue(source.cursorAtom);
  const newerCursor = useAtomValue(source.newerCursorAtom);
  const [atEnd, setAtEnd] = useState(true);
  const following = atEnd && newerCursor === null;
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => (rows[index] as Row).id, [rows]),
    estimateSize: (index) => estimateHeight(rows[index] as Row),
    // Starting at the end spares a first pass over rows that nobody will see.
    initialOffset: () => rows.reduce((sum, row) => sum + estimateHeight(row), 0),
    anchorTo: "end",
    followOnAppend: following,
    scrollEndThreshold: AT_END_PX,
    overscan: 1,
    paddingStart: cursor === null ? 8 : LOAD_BUTTON_PX,
    paddingEnd: newerCursor === null ? 12 : LOAD_BUTTON_PX,
    directDomUpdates: true,
    directDomUpdatesMode: "position",
  });

  const lastTop = useRef(0);
  const noteScroll = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void => {
    if (scrollHeight - scrollTop - clientHeight <= AT_END_PX) setAtEnd(newerCursor === null);
    else if (scrollTop < lastTop.current) setAtEnd(false);
    lastTop.current = scrollTop;
  };
  const scrollToEnd = (): void => {
    showLatest?.();
    setAtEnd(true);
    list.scrollToEnd();
  };
  useImperativeHandle(ref, () => ({ scrollToEnd }));
  useLayoutEffect(() => {
    if (following) list.scrollToEnd();
  }, [source]);

  // The list follows rows that grow, but not a viewport that an approval or a longer draft makes smaller.
  useLayoutEffect(() => {
    if (!following || !scroller.current) return;
    const observer = new ResizeObserver(([entry]) => entry?.target.scrollTo({ top: entry.target.scrollHeight }));
    observer.observe(scroller.current);
    return () => observer.disconnect();
  }, [following]);

  const shownMark = useRef<Mark>(undefined);
  const markIndex = mark ? rows.findIndex(({ id }) => id === mark.id) : -1;
  useLayoutEffect(() => {
    if (!mark || markIndex < 0 || shownMark.current === mark) return;
    let wanted = true;
    const markedRow = (): HTMLElement | null | undefined => scroller.current?.querySelector("[aria-current]");
    const arrive = (): void => {
      const row = markedRow();
      if (!wanted) return;
      shownMark.current = mark;
      if (row) mark.onShown?.(row);
      if (scroller.current) noteScroll(scroller.current);
    };
    setAtEnd(false);
    list.cancelScroll();
    // A row that was just unfolded has its new height only after the next layout.
    if (markedRow()) requestAnimationFrame(() => setTimeout(arrive));
    else list.scrollToIndex(markIndex, { align: "center", onSettled: arrive });
    return () => {
      wanted = false;
    };
  }, [mark, markIndex]);

  const visible = list.getVirtualItems();
  const nearStart = cursor !== null && (visible[0]?.index ?? PRELOAD_ROWS) < PRELOAD_ROWS;
  const nearEnd = newerCursor !== null && (visible.at(-1)?.index ?? 0) >= rows.length - PRELOAD_ROWS;
  useEffect(() => {
    if (nearStart) loadOlder();
  }, [nearStart, cursor]);
  useEffect(() => {
    if (nearEnd) loadNewer?.();
  }, [nearEnd, newerCursor]);

  return (
    <div className="transcript">
      <Scroller
        ref={scroller}
        role="log"
        aria-live="off"
        label={t.conversation}
        onScroll={(event) => noteScroll(event.currentTarget)}
      >
        <div ref={list.containerRef} className="transcript-rows">
          {nearStart && (
            <Button variant="link" className="load-earlier" onClick={() => loadOlder()}>
              {t.loadEarlier}
            </Button>
          )}
          {visible.map(({ key, index }) => (
            <div
              key={key}
              ref={list.measureElement}
              data-index={index}
              data-row={key}
              aria-current={index === markIndex || undefined}
              className="transcript-row column"
            >
              {children(rows[index] as Row, newerCursor === null && index === rows.length - 1)}
            </div>
          ))}
          {nearEnd && (
            <Button variant="link" className="load-later" onClick={() => loadNewer?.()}>
              {t.loadLater}
            </Button>
          )}
        </div>
      </Scroller>
      {!following && <IconButton icon="arrowDown" className="jump-to-end" label={t.jumpToEnd} onClick={scrollToEnd} />}
    </div>
  );
}
