import type { Method, Params, Result } from "@wavedeck/protocol";
import { useEffect } from "react";
import { type Query, useQuery } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";

/** Asks again when settings or trust change, and when the user comes back from editing a file elsewhere. */
export function useListing<M extends Method>(host: Host, method: M, params: Params<M> | null): Query<Result<M>> {
  const query = useQuery(host, method, params);
  const { reload } = query;
  useEffect(() => {
    const unmounted = new AbortController();
    host.on("setup/changed", () => reload(), unmounted.signal);
    window.addEventListener("focus", () => reload(), { signal: unmounted.signal });
    return () => unmounted.abort();
  }, [host, reload]);
  return query;
}
