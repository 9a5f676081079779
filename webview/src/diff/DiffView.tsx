// biome-ignore-all lint/suspicious/noArrayIndexKey: a diff never changes, so a position is a stable identity
import "./diff.css";
import { useVirtualizer } from "@tanstack/react-virtual";
import type { Diff } from "@wavedeck/protocol";
import { memo, type ReactNode, useMemo, useRef } from "react";
import { Colored } from "../highlight/Colored.tsx";
import { grammarOfFile } from "../highlight/languages.ts";
import { useHighlight } from "../highlight/useHighlight.ts";
import { FileName } from "../ide/slots.tsx";
import { Button } from "../ui/Button.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { type Chunk, type DiffLine, toChunks } from "./chunks.ts";
import { useMessages } from "./messages.ts";

const PREVIEW_LINES = 16;
const LINE_HEIGHT = 19;
const signs = { added: "+", removed: "−", context: "" };

interface DiffViewProps {
  diff: Diff;
  /** While given, only the first lines show, so that the diff does not trap the scrolling of what is around it. */
  onShowAll?: () => void;
  /** Draws the lines that are out of view too, so that a match among them can be found. */
  flat?: boolean;
  /** The file has the change, so that the line numbers lead to its lines. */
  applied?: boolean;
}

export function DiffView({ diff, onShowAll, flat, applied }: DiffViewProps): ReactNode {
  const t = useMessages();
  const total = diff.hunks.reduce((sum, hunk) => sum + hunk.lines.length, 0);
  const preview = onShowAll !== undefined;
  const chunks = useMemo(() => toChunks(diff, preview ? PREVIEW_LINES : undefined), [diff, preview]);
  const file = { path: diff.path, applied };
  const cut = preview && total > PREVIEW_LINES;
  return (
    <div className="diff">
      {preview || flat ? (
        chunks.map((chunk, index) => <ChunkView key={index} chunk={chunk} {...file} />)
      ) : (
        <AllChunks chunks={chunks} {...file} label={t.changesTo(diff.path)} />
      )}
      {cut && (
        <Button variant="link" className="small" onClick={onShowAll}>
          {t.showAll(total)}
        </Button>
      )}
      {!cut && !!diff.omitted && <p className="diff-note">{t.omitted(diff.omitted)}</p>}
      {total === 0 && !diff.omitted && <p className="diff-note">{t.noChanges}</p>}
    </div>
  );
}

export function DiffStat({ diff }: { diff: Pick<Diff, "added" | "removed"> }): ReactNode {
  return (
    <span className="diff-stat small">
      {diff.added > 0 && <span className="added">+{diff.added}</span>}{" "}
      {diff.removed > 0 && <span className="removed">−{diff.removed}</span>}
    </span>
  );
}

interface OfFile {
  path: string;
  applied?: boolean;
}

function AllChunks({ chunks, label, ...file }: OfFile & { chunks: Chunk[]; label: string }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: chunks.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => (chunks[index]?.lines.length ?? 0) * LINE_HEIGHT,
  });
  return (
    <Scroller ref={scroller} label={label}>
      <div className="diff-chunks" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <div key={index} ref={list.measureElement} data-index={index} style={{ top: start }}>
            <ChunkView chunk={chunks[index] as Chunk} {...file} />
          </div>
        ))}
      </div>
    </Scroller>
  );
}

interface ChunkViewProps extends OfFile {
  chunk: Chunk;
  /** Takes the place of a line's number. */
  gutter?(line: DiffLine): ReactNode;
}

export const ChunkView = memo(function ChunkView({ chunk, path, applied, gutter }: ChunkViewProps): ReactNode {
  const grammar = grammarOfFile(path);
  // Each side is highlighted by itself, since old and new lines together are not a program.
  const without = (kind: DiffLine["kind"]): string =>
    chunk.lines.flatMap((line) => (line.kind === kind ? [] : line.text)).join("\n");
  const before = useHighlight(without("added"), grammar).values();
  const after = useHighlight(without("removed"), grammar).values();
  return (
    <pre className={chunk.afterGap ? "after-gap" : undefined}>
      {chunk.lines.map(({ kind, number, text }, index) => {
        const old = kind === "added" ? undefined : before.next().value;
        const colored = kind === "removed" ? old : after.next().value;
        return (
          <div key={index} className={`diff-line ${kind}`}>
            <span className="diff-number">
              <FileName file={applied && kind !== "removed" && number ? { path, line: number } : undefined}>
                {gutter?.({ kind, number, text }) ?? (number || null)}
              </FileName>
            </span>
            <span className="diff-sign">{signs[kind]}</span>
            <span>
              <Colored text={text} spans={colored?.spans} exact />
            </span>
          </div>
        );
      })}
    </pre>
  );
});
