import { createContext, use, useEffect, useState } from "react";
import type { Session } from "../session/session.ts";
import { RecentCache } from "../ui/recent-cache.ts";

export const AskingSession = createContext<Session | undefined>(undefined);

const replies = new RecentCache<unknown>(100);

/** A half-written reply. It outlasts its card here, and a reload of the view in the agent, for as long as the ask is open. */
export function useReply<Reply>(askId: string, blank: Reply): [Reply, (reply: Reply) => void] {
  const session = use(AskingSession);
  const [reply, setReply] = useState((replies.get(askId) as Reply | undefined) ?? blank);
  useEffect(() => {
    if (!session || replies.get(askId) !== undefined) return;
    const restore = (text: string | null): void => {
      if (text !== null && replies.get(askId) === undefined) setReply(JSON.parse(text) as Reply);
    };
    session.host.request("reply/get", { sessionId: session.id, askId }).then(restore, () => {});
  }, [session, askId]);
  const write = (next: Reply): void => {
    replies.set(askId, next);
    setReply(next);
    // If this fails, the words are still in this view.
    session?.host.request("reply/set", { sessionId: session.id, askId, text: JSON.stringify(next) }).catch(() => {});
  };
  return [reply, write];
}
