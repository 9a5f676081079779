import { atom } from "jotai";
import { type ChatAddress, openChat } from "../navigation/navigation.ts";
import { perHostAndKey } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";

/** Each new object opens a session's find bar, or focuses it again. */
export interface FindRequest {
  /** Plain text. Without any, the bar keeps what it has. */
  query?: string;
  itemId?: string;
}

export const findRequestAtomOf = perHostAndKey(() => atom<FindRequest | null>(null));

/** Opens a session with its find bar filled in, on the row `itemId` if one is given. */
export function findInSession(address: ChatAddress, request: FindRequest): void {
  if (address.sessionId === null) return;
  store.set(findRequestAtomOf(address.host, address.sessionId), { ...request });
  openChat(address);
}
