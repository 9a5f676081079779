import type { FileChange } from "@wavedeck/protocol";
import { useAtom } from "jotai";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { DiffStat } from "../diff/DiffView.tsx";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { VirtualListbox } from "../ui/VirtualListbox.tsx";
import { FileLine } from "./FileLine.tsx";
import { FileReview } from "./FileReview.tsx";
import { useMessages } from "./messages.ts";
import type { Review } from "./review.ts";
import type { Decisions } from "./useDecisions.ts";

const ROW_HEIGHT = 26;

interface FileBrowserProps {
  review: Review;
  files: FileChange[];
  cwd: string;
  decisions: Decisions;
  /** Given while the panel covers the composer. */
  showComposer?: () => void;
}

/** The changed files, and beneath them the one that is chosen. */
export function FileBrowser({ files, ...shared }: FileBrowserProps): ReactNode {
  const t = useMessages();
  const { review, cwd, decisions } = shared;
  const [path, setPath] = useAtom(review.pathAtom);
  const rows = useMemo(() => files.map((file) => ({ ...file, key: file.path })), [files]);
  // When the chosen file is undone, the one that moves into its place is next.
  const place = useRef(0);
  const found = rows.findIndex(({ key }) => key === path);
  place.current = found < 0 ? Math.min(place.current, rows.length - 1) : found;
  const chosen = rows[place.current];
  // So that a file which the agent changes next does not take the place of the one being read.
  useEffect(() => setPath(chosen?.path), [chosen?.path, setPath]);
  const total = (side: "added" | "removed"): number => files.reduce((sum, file) => sum + file[side], 0);
  const reviewed = files.filter((file) => file.reviewed).length;

  return (
    <>
      <div className="changes-summary line small">
        <span className="muted truncate">{t.progress(reviewed, files.length)}</span>
        <DiffStat diff={{ added: total("added"), removed: total("removed") }} />
        <span className="grow" />
        <Button variant="link" aria-disabled={reviewed === files.length} onClick={() => decisions.keep(files)}>
          {t.keepAll}
        </Button>
        <Button variant="link" disabled={decisions.locked} onClick={() => decisions.undo(files)}>
          {t.undoAll}
        </Button>
      </div>
      {decisions.locked && (
        <p className="changes-locked line muted small">
          <Icon name="info" />
          {t.locked}
        </p>
      )}
      <VirtualListbox
        className="changes-list"
        rowClassName="changes-row"
        label={t.changedFiles}
        rows={rows}
        rowHeight={ROW_HEIGHT}
        chosen={chosen}
        onChoose={({ key }) => setPath(key)}
      >
        {(file) => (
          <>
            <FileLine file={file} cwd={cwd} />
            <span className="option-mark">
              {file.reviewed && <Icon name="check" className="success" label={t.reviewed} />}
            </span>
          </>
        )}
      </VirtualListbox>
      {chosen && <FileReview key={`${decisions.turnId} ${chosen.path}`} file={chosen} {...shared} />}
    </>
  );
}
