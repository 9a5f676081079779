import "./transcript.css";
import { useVirtualizer } from "@tanstack/react-virtual";
import { useAtomValue } from "jotai";
import {
  memo,
  type ReactNode,
  type Ref,
  useCallback,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import type { Row } from "../session/rows.ts";
import type { Session } from "../session/session.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { estimateHeight } from "./estimate.ts";
import { useMessages } from "./messages.ts";
import { RowView } from "./RowView.tsx";

const AT_END_PX = 12;
/** The next page is asked for this many rows before the reader would run out. */
const PRELOAD_ROWS = 12;
const LOAD_BUTTON_PX = 36;

export interface TranscriptHandle {
  scrollToEnd(): void;
}

interface TranscriptProps {
  session: Session;
  cwd: string;
  idle: boolean;
  ref: Ref<TranscriptHandle>;
}

/** Draws only the rows in view, and stays at the end until the reader scrolls away from it. */
export const Transcript = memo(function Transcript({ session, cwd, idle, ref }: TranscriptProps): ReactNode {
  const t = useMessages();
  const rows = useAtomValue(session.rows.listAtom);
  const cursor = useAtomValue(session.rows.cursorAtom);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => (rows[index] as Row).id, [rows]),
    estimateSize: (index) => estimateHeight(rows[index] as Row),
    // Starting at the end spares a first pass over rows that nobody will see.
    initialOffset: () => rows.reduce((sum, row) => sum + estimateHeight(row), 0),
    anchorTo: "end",
    followOnAppend: true,
    scrollEndThreshold: AT_END_PX,
    overscan: 1,
    paddingStart: cursor === null ? 8 : LOAD_BUTTON_PX,
    paddingEnd: 8,
    directDomUpdates: true,
    directDomUpdatesMode: "position",
  });

  const [following, setFollowing] = useState(true);
  const lastTop = useRef(0);
  const noteScroll = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void => {
    if (scrollHeight - scrollTop - clientHeight <= AT_END_PX) setFollowing(true);
    else if (scrollTop < lastTop.current) setFollowing(false);
    lastTop.current = scrollTop;
  };
  const scrollToEnd = (): void => {
    setFollowing(true);
    list.scrollToEnd();
  };
  useImperativeHandle(ref, () => ({ scrollToEnd }));
  useLayoutEffect(() => list.scrollToEnd(), [list]);

  // The list follows rows that grow, but not a viewport that an approval or a longer draft makes smaller.
  useEffect(() => {
    if (!following || !scroller.current) return;
    const observer = new ResizeObserver(([entry]) => entry?.target.scrollTo({ top: entry.target.scrollHeight }));
    observer.observe(scroller.current);
    return () => observer.disconnect();
  }, [following]);

  const visible = list.getVirtualItems();
  const nearStart = (visible[0]?.index ?? PRELOAD_ROWS) < PRELOAD_ROWS;
  useEffect(() => {
    if (nearStart && cursor !== null) void session.loadOlder();
  }, [nearStart, cursor, session]);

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
          {cursor !== null && nearStart && (
            <Button variant="link" className="load-earlier" onClick={() => session.loadOlder()}>
              {t.loadEarlier}
            </Button>
          )}
          {visible.map(({ key, index }) => (
            <div key={key} ref={list.measureElement} data-index={index} className="transcript-row column">
              <RowView session={session} row={rows[index] as Row} cwd={cwd} final={idle && index === rows.length - 1} />
            </div>
          ))}
        </div>
      </Scroller>
      {!following && <IconButton icon="arrowDown" className="jump-to-end" label={t.jumpToEnd} onClick={scrollToEnd} />}
    </div>
  );
});
