import { atom } from "jotai";
import { forEachHost } from "../rpc/remotes.ts";
import { store } from "../rpc/store.ts";
import { screenAtom } from "./navigation.ts";
import { type ChatAddress, panesAtom } from "./panes.ts";

const wide = matchMedia("(width >= 760px)");
export const wideAtom = atom(wide.matches);
wide.addEventListener("change", () => store.set(wideAtom, wide.matches));

/** The chats that the user can see. Their approvals and results need no mark and no toast. */
export const shownChatsAtom = atom((get): ChatAddress[] => {
  const screen = get(screenAtom);
  const inView = screen === "chat" || (screen === "sessions" && get(wideAtom));
  return inView ? get(panesAtom).map(({ address }) => address) : [];
});

/** The agent marks a session as unread when its turn ends while no view shows it. */
export function reportShownChats(): void {
  forEachHost((host) => {
    let reported: string | undefined;
    const report = (): void => {
      const shown = document.hidden ? [] : store.get(shownChatsAtom);
      const sessionIds = shown.flatMap((chat) => (chat.host === host && chat.sessionId) || []);
      if (reported === sessionIds.join()) return;
      reported = sessionIds.join();
      // Lost with the connection, and sent again with the next.
      host.request("session/show", { sessionIds }).catch(() => {});
    };
    store.sub(shownChatsAtom, report);
    document.addEventListener("visibilitychange", report);
    host.whenConnected(() => {
      reported = "";
      report();
    });
  });
}
