import { atom } from "jotai";
import { type ChatAddress, sameChat } from "../navigation/panes.ts";
import { shownChatsAtom } from "../navigation/shown.ts";
import { store } from "../rpc/store.ts";
import { type ListedSession, waitingSessionsAtom } from "../session-list/listing.ts";

/** The waiting sessions that the user has seen or dismissed. Each is forgotten when its wait ends. */
const noticedAtom = atom<ListedSession[]>([]);

export const requestShownAtom = atom((get) =>
  get(waitingSessionsAtom).some((session) => isAmong(session, get(shownChatsAtom))),
);

/** One for each session that waits unnoticed. They never time out, as approvals do not. */
export const toastsAtom = atom((get) =>
  get(waitingSessionsAtom).filter((session) => !isAmong(session, [...get(noticedAtom), ...get(shownChatsAtom)])),
);

export function dismissToast(session: ListedSession): void {
  store.set(noticedAtom, (noticed) => [...noticed, session]);
}

export function trackNoticedWaits(): void {
  const update = (): void => {
    const seen = [...store.get(noticedAtom), ...store.get(shownChatsAtom)];
    store.set(
      noticedAtom,
      store.get(waitingSessionsAtom).filter((session) => isAmong(session, seen)),
    );
  };
  store.sub(waitingSessionsAtom, update);
  store.sub(shownChatsAtom, update);
}

function isAmong(session: ChatAddress, chats: ChatAddress[]): boolean {
  return chats.some((chat) => sameChat(chat, session));
}
