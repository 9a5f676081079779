import { type FileChange, type Problem, toProblem } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { useRef, useState } from "react";
import { rewindOf } from "../rewind/rewind.ts";
import type { Review } from "./review.ts";

export interface Decisions {
  /** The turn whose changes they apply to. Without one, the whole session. */
  turnId?: string;
  /** A turn runs, and files cannot be undone under it. */
  locked: boolean;
  problem?: Problem;
  keep(files: FileChange[], hunk?: string): void;
  /** Leaves files with a doubt alone, unless the user has said `anyway`. */
  undo(files: FileChange[], options?: { hunk?: string; anyway?: boolean }): void;
  redo(force?: boolean): void;
  dismiss(): void;
}

export function useDecisions(review: Review, turnId: string | undefined): Decisions {
  const { host, id: sessionId, stateAtom } = review.session;
  const locked = useAtomValue(stateAtom)?.activity !== "idle";
  const rewind = rewindOf(host, sessionId);
  const [problem, setProblem] = useState<Problem>();
  const undoing = useRef(false);

  const decide = async (work: Promise<unknown>): Promise<void> => {
    setProblem(undefined);
    await work.catch((error: unknown) => setProblem(toProblem(error)));
    await review.refresh();
  };
  /** A second press before the list has caught up would hit what has moved into the place of the first. */
  const once = async (work: () => Promise<void>): Promise<void> => {
    if (undoing.current) return;
    undoing.current = true;
    await decide(work());
    undoing.current = false;
  };
  const about = (files: FileChange[]): { sessionId: string; turnId?: string; paths: string[] } => ({
    sessionId,
    turnId,
    paths: files.map(({ path }) => path),
  });

  return {
    turnId,
    locked,
    problem,
    keep: (files, hunk) => void decide(host.request("changes/keep", { ...about(files), hunk })),
    undo(files, { hunk, anyway } = {}) {
      const despiteDoubt = anyway ? files.map(({ path, version }) => ({ path, version })) : undefined;
      void once(async () => rewind.report(await host.request("changes/undo", { ...about(files), hunk, despiteDoubt })));
    },
    redo: (force) => void once(() => rewind.redo(force)),
    dismiss: () => setProblem(undefined),
  };
}
