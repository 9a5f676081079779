import type { FileChange } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type ReactNode, useMemo, useState } from "react";
import { firstChangedLine } from "../diff/chunks.ts";
import { PlaceContext } from "../ide/place.ts";
import { OpenFile, ShowDiff } from "../ide/slots.tsx";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useQuery } from "../rpc/hooks.ts";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Loading } from "../ui/Loading.tsx";
import { relativeTo } from "../ui/paths.ts";
import { Comment } from "./Comment.tsx";
import type { Spot } from "./comments.ts";
import { Doubt } from "./FileLine.tsx";
import { Hunks } from "./Hunks.tsx";
import { useMessages } from "./messages.ts";
import type { Review } from "./review.ts";
import type { Decisions } from "./useDecisions.ts";

interface FileReviewProps {
  review: Review;
  file: FileChange;
  cwd: string;
  decisions: Decisions;
  showComposer?: () => void;
}

export function FileReview({ review, file, cwd, decisions, showComposer }: FileReviewProps): ReactNode {
  const t = useMessages();
  const { host, id: sessionId } = review.session;
  const revision = useAtomValue(review.revisionAtom);
  const hasLines = !file.opaque && file.kind !== "renamed";
  const params = hasLines ? { sessionId, turnId: decisions.turnId, path: file.path } : null;
  const query = useQuery(host, "changes/diff", params, revision);
  const shown = hasLines ? query.value : undefined;
  const [spot, setSpot] = useState<Spot>();
  const place = useMemo(() => ({ host, cwd }), [host, cwd]);
  const path = relativeTo(cwd, file.path);

  const body = (): ReactNode => {
    if (file.opaque) return <Explanation text={t.opaque[file.opaque]} />;
    if (file.from) return <Explanation text={t.renamedFrom(relativeTo(cwd, file.from))} />;
    if (query.problem) {
      return (
        <div className="empty-state">
          <ProblemView problem={query.problem} onRetry={() => review.refresh()} />
        </div>
      );
    }
    if (!shown) return <Loading />;
    if (shown.hunks.length === 0) return <Explanation text={t.noLines} />;
    return <Hunks {...shown} file={file} decisions={decisions} onComment={setSpot} />;
  };

  return (
    <PlaceContext value={place}>
      <div className="changes-file line">
        <h3 className="grow truncate" title={path}>
          {path}
        </h3>
        {shown && <ShowDiff diff={shown.diff} applied />}
        {file.kind !== "deleted" && (
          <OpenFile file={{ path: file.path, line: shown && firstChangedLine(shown.diff) }} />
        )}
        <Button icon={file.reviewed ? "check" : undefined} onClick={() => decisions.keep([file])}>
          {file.reviewed ? t.reviewed : t.keepFile}
        </Button>
        <Button
          className={file.doubt ? "destructive" : ""}
          disabled={decisions.locked || file.opaque === "huge"}
          onClick={() => decisions.undo([file], { anyway: file.doubt !== undefined })}
        >
          {file.doubt ? t.undoAnyway : t.undoFile}
        </Button>
      </div>
      {file.doubt && (
        <p className="changes-doubt line">
          <Icon name="warning" className="warning" />
          <Doubt file={file} />
        </p>
      )}
      {body()}
      <Comment
        address={{ host, sessionId }}
        path={path}
        exists={file.kind !== "deleted"}
        spot={spot}
        onSpot={setSpot}
        showComposer={showComposer}
      />
    </PlaceContext>
  );
}

function Explanation({ text }: { text: string }): ReactNode {
  return (
    <div className="empty-state">
      <p>{text}</p>
    </div>
  );
}
