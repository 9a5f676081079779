import { type RefObject, useEffect } from "react";
import type { Position } from "./matches.ts";
import { nthOrLast, rangesIn } from "./ranges.ts";

/** The names are the document's, so the bars of all panes share these. Old browsers mark only the row. */
const [all, current] = ["match", "current-match"].map((name) => {
  const highlight = CSS.highlights && new Highlight();
  CSS.highlights?.set(name, highlight);
  return highlight;
});

export function drawnRows(frame: HTMLElement | null): HTMLElement[] {
  return [...(frame?.querySelectorAll<HTMLElement>("[data-row]") ?? [])];
}

/** Colours the matches in the rows that are drawn, without touching their elements. */
export function useHighlights(frame: RefObject<HTMLElement | null>, pattern?: RegExp, position?: Position): void {
  useEffect(() => {
    if (!frame.current || !pattern || !all || !current) return;
    const painted = new Map<Element, Range[]>();
    const erase = (row: Element): void => {
      for (const range of painted.get(row) ?? []) for (const highlight of [all, current]) highlight.delete(range);
      painted.delete(row);
    };
    const paint = (changes: MutationRecord[]): void => {
      for (const row of painted.keys()) {
        if (!row.isConnected || changes.some(({ target }) => row.contains(target))) erase(row);
      }
      for (const row of drawnRows(frame.current).filter((each) => !painted.has(each))) {
        const ranges = rangesIn(row, pattern);
        const chosen = position && row.dataset.row === position.id && nthOrLast(ranges, position.nth);
        for (const range of ranges) (range === chosen ? current : all).add(range);
        painted.set(row, ranges);
      }
    };
    const observer = new MutationObserver(paint);
    observer.observe(frame.current, { subtree: true, childList: true, characterData: true });
    paint([]);
    return () => {
      observer.disconnect();
      for (const row of painted.keys()) erase(row);
    };
  }, [frame, pattern, position]);
}
