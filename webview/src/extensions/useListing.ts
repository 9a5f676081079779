import type { Method, Params, Result } from "@wavedeck/protocol";
import { useEffect, useReducer } from "react";
import { type Query, useQuery } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";

export interface Listing<Value> extends Query<Value> {
  reload(): void;
}

/** Asks again when settings or trust change, and when the user comes back from editing a file elsewhere. */
export function useListing<M extends Method>(host: Host, method: M, params: Params<M> | null): Listing<Result<M>> {
  const [revision, reload] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const unmounted = new AbortController();
    host.on("setup/changed", () => reload(), unmounted.signal);
    window.addEventListener("focus", () => reload(), { signal: unmounted.signal });
    return () => unmounted.abort();
  }, [host]);
  return { ...useQuery(host, method, params, revision), reload };
}
