import { useState } from "react";
import { RecentCache } from "../ui/recent-cache.ts";

const replies = new RecentCache<unknown>(100);

/** State that outlasts its card, so that a half-written reply is still there after a look at another session. */
export function useReply<Reply>(askId: string, blank: Reply): [Reply, (reply: Reply) => void] {
  const [reply, setReply] = useState((replies.get(askId) as Reply | undefined) ?? blank);
  const write = (next: Reply): void => {
    replies.set(askId, next);
    setReply(next);
  };
  return [reply, write];
}
