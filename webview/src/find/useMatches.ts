import { type FindQuery, type Problem, type Result, toProblem } from "@wavedeck/protocol";
import { atom, useAtomValue } from "jotai";
import { useEffect, useMemo, useState } from "react";
import type { Session } from "../session/session.ts";

const TYPING_PAUSE_MS = 80;

interface Answer {
  query: FindQuery;
  found?: Result<"session/find">;
  problem?: Problem;
}

/** The answer to this very query, kept current as the conversation grows. What has become stale is cancelled. */
export function useMatches(session: Session, query: FindQuery | undefined): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  const { host, rows, stateAtom } = session;
  const revision = useAtomValue(
    useMemo(
      () => atom((get) => `${get(rows.listAtom).at(-1)?.id} ${get(stateAtom)?.activity} ${get(host.statusAtom)}`),
      [host, rows, stateAtom],
    ),
  );
  useEffect(() => {
    if (!query) return;
    const stale = new AbortController();
    const timer = setTimeout(async () => {
      const outcome = await session.host
        .request("session/find", { sessionId: session.id, ...query }, stale.signal)
        .then(
          (found) => ({ found }),
          (error: unknown) => ({ problem: toProblem(error) }),
        );
      if (!stale.signal.aborted) setAnswer({ query, ...outcome });
    }, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stale.abort();
    };
  }, [session, query, revision]);
  return query && answer?.query === query ? answer : undefined;
}
