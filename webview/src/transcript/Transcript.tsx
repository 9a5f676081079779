import { useAtomValue } from "jotai";
import { memo, type ReactNode, type Ref, useEffect, useMemo, useRef, useState } from "react";
import { SessionFind } from "../find/SessionFind.tsx";
import { PlaceContext } from "../ide/place.ts";
import type { Session } from "../session/session.ts";
import { useMessages } from "./messages.ts";
import { type Mark, RowList, type RowListHandle } from "./RowList.tsx";
import { RowView } from "./RowView.tsx";

export type TranscriptHandle = RowListHandle;

interface TranscriptProps {
  session: Session;
  cwd: string;
  idle: boolean;
  ref: Ref<TranscriptHandle>;
}

/** A session's conversation, under its find bar. */
export const Transcript = memo(function Transcript({ session, cwd, idle, ref }: TranscriptProps): ReactNode {
  const { host, reader } = session;
  const source = useAtomValue(reader.shownAtom);
  const [mark, setMark] = useState<Mark>();
  const frame = useRef<HTMLDivElement>(null);
  const place = useMemo(() => ({ host, cwd }), [host, cwd]);
  // Whoever comes back to a session finds it at its end.
  useEffect(() => () => reader.showLatest(), [reader]);
  return (
    <div ref={frame} className="transcript-frame">
      <SessionFind session={session} frame={frame} onMark={setMark} />
      <PlaceContext value={place}>
        <RowList
          ref={ref}
          source={source}
          mark={mark}
          loadOlder={() => reader.loadOlder()}
          loadNewer={() => reader.loadNewer()}
          showLatest={() => reader.showLatest()}
        >
          {(row, last) => <RowView session={session} row={row} cwd={cwd} final={idle && last} />}
        </RowList>
      </PlaceContext>
      {idle && <NoMessages session={session} />}
    </div>
  );
});

/** As after a rewind to the start. */
function NoMessages({ session }: { session: Session }): ReactNode {
  const t = useMessages();
  if (useAtomValue(session.rows.listAtom).length > 0) return null;
  return (
    <div className="empty-state no-messages loading">
      <p>{t.noMessages}</p>
    </div>
  );
}
