import { type Method, type Params, type Problem, type Result, toProblem } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { useEffect, useReducer, useState } from "react";
import type { Host } from "./host.ts";

export interface Query<T> {
  /** The latest answer, kept while the next one loads so that lists do not flicker. */
  value?: T;
  problem?: Problem;
  loading: boolean;
  reload(): void;
}

/** Asks again on new params, a new `revision` or a reconnection, cancelling what is stale. Null params ask nothing. */
export function useQuery<M extends Method>(
  host: Host,
  method: M,
  params: Params<M> | null,
  revision = 0,
): Query<Result<M>> {
  const connected = useAtomValue(host.statusAtom) === "connected";
  const [reloads, reload] = useReducer((count: number) => count + 1, 0);
  const key = params && JSON.stringify(params);
  const [answer, setAnswer] = useState<{ key?: string; value?: Result<M>; problem?: Problem }>({});
  useEffect(() => {
    if (!key || !connected) return;
    const stale = new AbortController();
    host.request(method, JSON.parse(key) as Params<M>, stale.signal).then(
      (value) => stale.signal.aborted || setAnswer({ key, value }),
      (error: unknown) => stale.signal.aborted || setAnswer({ key, problem: toProblem(error) }),
    );
    return () => stale.abort();
  }, [host, method, key, connected, revision, reloads]);
  const loading = key !== null && answer.key !== key;
  // Another machine may be away for hours, which must look neither like loading nor like the answer before.
  if (loading && !connected && host.name) return { problem: toProblem(host.noConnection()), loading: false, reload };
  return { value: answer.value, problem: answer.problem, loading, reload };
}

interface Actions<Name> {
  pending?: Name;
  problem?: Problem;
  run(name: Name, work: (signal: AbortSignal) => Promise<void>): void;
}

/** Tracks what a form's buttons start. A new action, or leaving the form, cancels the one before. */
export function useActions<Name extends string>(): Actions<Name> {
  const [state, setState] = useState<{ pending?: Name; problem?: Problem; running?: AbortController }>({});
  useEffect(() => () => state.running?.abort(), [state.running]);
  const run: Actions<Name>["run"] = (pending, work) => {
    const running = new AbortController();
    setState({ pending, running });
    work(running.signal).then(
      () => running.signal.aborted || setState({}),
      (error: unknown) => running.signal.aborted || setState({ problem: toProblem(error) }),
    );
  };
  return { pending: state.pending, problem: state.problem, run };
}
