import { closeChat } from "../navigation/navigation.ts";
import { reportShownChats } from "../navigation/shown.ts";
import { localHost } from "../rpc/hosts.ts";
import { forEachHost } from "../rpc/remotes.ts";
import { syncFolding } from "../session-list/folding.ts";
import { listingOf } from "../session-list/listing.ts";
import { trackNoticedWaits } from "../toasts/toasts.ts";

/** All that keeps up with the agents' sessions, whichever page is in front. */
export function followSessions(): void {
  localHost.whenConnected(syncFolding);
  forEachHost((host) => {
    listingOf(host);
    host.on("session/removed", ({ sessionId }) => closeChat({ host, sessionId }));
  });
  reportShownChats();
  trackNoticedWaits();
}
