import "../find/find.css";
import type { Snippet } from "@wavedeck/protocol";
import { type RefObject, useEffect, useMemo, useRef, useState } from "react";
import { bringIntoView, rangesIn } from "../find/ranges.ts";
import { drawnRows, useHighlights } from "../find/useHighlights.ts";
import { store } from "../rpc/store.ts";
import type { Mark } from "../transcript/RowList.tsx";
import type { PastConversation } from "./past-conversation.ts";

interface Jumps {
  mark: Mark | undefined;
  toMatch(snippet: Snippet): void;
  /** Back or forth from the marked row while that is in view, or else from what is. */
  toPrompt(step: -1 | 1): void;
}

const patternOf = (match: string): RegExp =>
  new RegExp(match.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll(" ", "\\s+"), "giu");

/** Moves through a conversation, loading older pages on the way. It goes to `landing` by itself. */
export function useJumps(
  conversation: PastConversation,
  frame: RefObject<HTMLElement | null>,
  landing?: Snippet,
): Jumps {
  const [mark, setMark] = useState<Mark>();
  const pattern = useMemo(() => (landing?.match ? patternOf(landing.match) : undefined), [landing?.match]);
  useHighlights(frame, pattern, undefined);

  const lastJump = useRef(0);
  const jump = async (find: () => string | undefined, target: (row: HTMLElement) => Range | Element): Promise<void> => {
    const mine = ++lastJump.current;
    const id = await conversation.loadUntil(find);
    if (id && mine === lastJump.current) setMark({ id, onShown: (row) => bringIntoView(target(row)) });
  };
  const rows = () => store.get(conversation.rows.listAtom);

  const toMatch = ({ itemId, match }: Snippet): void =>
    void jump(
      () => rows().find(({ id }) => id === itemId)?.id,
      (row) => rangesIn(row, patternOf(match))[0] ?? row,
    );
  useEffect(() => {
    if (landing) toMatch(landing);
    else setMark(undefined);
  }, [landing?.itemId, landing?.match]);

  const toPrompt = (step: -1 | 1): void => {
    const drawn = drawnRows(frame.current).map((row) => row.dataset.row);
    const marked = drawn.includes(mark?.id);
    const from = marked ? mark?.id : drawn.at(step < 0 ? -1 : 0);
    const find = (): string | undefined => {
      const at = rows().findIndex(({ id }) => id === from);
      const ahead =
        step < 0
          ? rows()
              .slice(0, marked ? at : at + 1)
              .reverse()
          : rows().slice(marked ? at + 1 : at);
      const prompt = ahead.find(({ itemAtom }) => store.get(itemAtom).type === "user");
      // No older page can hold a later prompt.
      return prompt?.id ?? (step > 0 ? (mark?.id ?? from) : undefined);
    };
    void jump(find, (row) => row);
  };
  return { mark, toMatch, toPrompt };
}
