import type { LinkStatus } from "@wavedeck/protocol";
import { isRetrying } from "../rpc/remotes.ts";
import type { IconName } from "../ui/Icon.tsx";
import { useMessages } from "./messages.ts";

/** A link's state in an icon and a few words. */
export function useLinkSummary(): (status: LinkStatus) => { icon: IconName; tone: string; text: string } {
  const t = useMessages();
  return (status) => {
    switch (status.state) {
      case "off":
        return { icon: "host", tone: "muted", text: t.brief.off };
      case "connecting":
        return { icon: "spinner", tone: "muted", text: t.brief.connecting };
      case "connected":
        return { icon: "host", tone: "success", text: t.brief.connected };
      case "failed":
        return { icon: "warning", tone: "warning", text: isRetrying(status) ? t.brief.retrying : t.brief.failed };
      case "needsNode":
        return { icon: "warning", tone: "warning", text: t.brief.needsNode };
      case "otherBuild":
        return status.daemon.sessions.some(({ asks }) => asks.length > 0)
          ? { icon: "shield", tone: "warning", text: t.brief.waiting }
          : { icon: "info", tone: "muted", text: t.brief.otherBuild };
    }
  };
}
