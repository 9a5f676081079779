import { useVirtualizer } from "@tanstack/react-virtual";
import type { FileChange, Result } from "@wavedeck/protocol";
import { type ReactNode, useCallback, useMemo, useRef } from "react";
import { type DiffLine, firstChangedLine, toChunks } from "../diff/chunks.ts";
import { ChunkView } from "../diff/DiffView.tsx";
import { useMessages as useDiffMessages } from "../diff/messages.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { type Spot, spotOf } from "./comments.ts";
import { useMessages } from "./messages.ts";
import type { Decisions } from "./useDecisions.ts";

const LINE_HEIGHT = 19;
const BAR_HEIGHT = 30;

interface HunksProps extends Result<"changes/diff"> {
  file: FileChange;
  decisions: Decisions;
  onComment(spot: Spot): void;
}

/** A file's diff, with a bar of choices over each hunk. Only what is in view is drawn and highlighted. */
export function Hunks({ diff, hunks, file, decisions, onComment }: HunksProps): ReactNode {
  const t = useMessages();
  const diffTexts = useDiffMessages();
  const rows = useMemo(
    () =>
      diff.hunks.flatMap((hunk, at) =>
        toChunks({ hunks: [hunk] }).map((chunk, part) => ({
          chunk,
          part,
          line: firstChangedLine({ hunks: [hunk] }) ?? 1,
          ...(hunks[at] as (typeof hunks)[number]),
        })),
      ),
    [diff, hunks],
  );
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) =>
      (rows[index]?.chunk.lines.length ?? 0) * LINE_HEIGHT + (rows[index]?.part ? 0 : BAR_HEIGHT),
    overscan: 2,
  });
  // For the pointer. The keyboard has the Comment button of each hunk, whose form takes any line.
  const gutter = useCallback(
    (line: DiffLine): ReactNode => (
      <button
        type="button"
        tabIndex={-1}
        aria-label={line.kind === "removed" ? t.commentOnRemoved(line.number) : t.commentOn(line.number)}
        title={t.comment}
        onClick={() => onComment(spotOf(diff, line))}
      >
        {line.number}
      </button>
    ),
    [diff, t, onComment],
  );
  const undo = (hunk: string): void => {
    // The button goes with its hunk.
    scroller.current?.focus();
    decisions.undo([file], { hunk, anyway: file.doubt !== undefined });
  };

  return (
    <Scroller ref={scroller} label={diffTexts.changesTo(diff.path)} className="changes-hunks">
      <div className="diff-chunks" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const { chunk, part, line, key, reviewed } = rows[index] as (typeof rows)[number];
          return (
            <div key={`${key} ${part}`} ref={list.measureElement} data-index={index} style={{ top: start }}>
              {part === 0 && (
                // biome-ignore lint/a11y/useSemanticElements: it is no part of a form
                <div className="hunk-bar line small" role="group" aria-label={t.hunkAt(line)}>
                  <span className="grow muted">{t.line(line)}</span>
                  <IconButton icon="comment" label={t.comment} onClick={() => onComment({ line })} />
                  <Button
                    variant={reviewed ? "quiet" : "link"}
                    icon={reviewed ? "check" : undefined}
                    onClick={() => decisions.keep([file], key)}
                  >
                    {reviewed ? t.reviewed : t.keep}
                  </Button>
                  <Button variant="link" disabled={decisions.locked} onClick={() => undo(key)}>
                    {file.doubt ? t.undoAnyway : t.undo}
                  </Button>
                </div>
              )}
              <ChunkView chunk={chunk} path={diff.path} gutter={gutter} />
            </div>
          );
        })}
      </div>
      {!!diff.omitted && <p className="diff-note">{diffTexts.omitted(diff.omitted)}</p>}
    </Scroller>
  );
}
