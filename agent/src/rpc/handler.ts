import type { Method, Params, Result } from "@wavedeck/protocol";
import type { Session } from "../sessions/session.ts";
import type { Hub } from "./hub.ts";
import type { Peer } from "./peer.ts";

export interface Caller {
  hub: Hub;
  peer: Peer;
  signal: AbortSignal;
}

export type Handlers = { [M in Method]: (params: Params<M>, caller: Caller) => Result<M> | Promise<Result<M>> };

export const inSession =
  <P extends { sessionId: string }, R>(handle: (session: Session, params: P, caller: Caller) => R | Promise<R>) =>
  async (params: P, caller: Caller): Promise<R> =>
    handle((await caller.hub.sessions()).get(params.sessionId), params, caller);

/** For a session that no view may be following, and that another process may have added to. */
export const upToDate: typeof inSession = (handle) =>
  inSession(async (session, params, caller) => {
    await session.runner.catchUp();
    return handle(session, params, caller);
  });
