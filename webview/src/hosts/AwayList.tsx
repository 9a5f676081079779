import { useAtomValue } from "jotai";
import type { ReactNode } from "react";
import { openChat } from "../navigation/navigation.ts";
import type { Host } from "../rpc/host.ts";
import { CONNECTING, linkAtomOf } from "../rpc/remotes.ts";
import { IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { disconnectHost } from "./actions.ts";
import { useMessages } from "./messages.ts";
import { useLinkSummary } from "./summary.ts";

export function AwayList({ hosts }: { hosts: Host[] }): ReactNode {
  const t = useMessages();
  return (
    <ul className="away-hosts loading plain-list" aria-label={t.awayHosts}>
      {hosts.map((host) => (
        <AwayHost key={host.id} host={host} />
      ))}
    </ul>
  );
}

/** Opens a new chat on the host, which has room for the cause and the remedy. */
function AwayHost({ host }: { host: Host }): ReactNode {
  const t = useMessages();
  const status = useAtomValue(linkAtomOf(host));
  const { icon, tone, text } = useLinkSummary()(status.state === "connected" ? CONNECTING : status);
  const name = host.name ?? "";
  return (
    <li className="line">
      <button
        type="button"
        className="option grow"
        title={status.state === "failed" ? status.problem.message : `${name}: ${text}`}
        onClick={() => openChat({ host, sessionId: null })}
      >
        <Icon name={icon} className={tone} />
        <span className="option-label truncate">{name}</span> <span className="muted small truncate">{text}</span>
      </button>
      <IconButton icon="close" label={t.disconnect(name)} onClick={() => disconnectHost(name)} />
    </li>
  );
}

/** For a session that was running or waiting when its host was last heard from. */
export function StaleMark(): ReactNode {
  return <Icon name="question" className="muted" label={useMessages().stale} />;
}
