import "./worktree.css";
import type { Result } from "@wavedeck/protocol";
import { type ReactNode, useEffect, useState } from "react";
import type { SessionAddress } from "../navigation/navigation.ts";
import { Icon } from "../ui/Icon.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { useMessages } from "./messages.ts";

/** Far longer than a round trip to a remote host. */
const CHECK_LIMIT_MS = 15_000;
const KINDS = ["uncommitted", "unmerged", "ignored"] as const;

type Check = "checking" | "unknown" | Result<"worktree/status">;

/** What deleting a session's worktree would take along. The first outcome stands: a late answer changes nothing. */
export function useLossCheck({ host, sessionId }: SessionAddress, hasWorktree: boolean): Check {
  const [check, setCheck] = useState<Check>(hasWorktree ? "checking" : "unknown");
  useEffect(() => {
    if (!hasWorktree) return;
    const settle = (outcome: Check): void => setCheck((known) => (known === "checking" ? outcome : known));
    const timer = setTimeout(settle, CHECK_LIMIT_MS, "unknown");
    host.request("worktree/status", { sessionId }).then(settle, () => settle("unknown"));
    return () => clearTimeout(timer);
  }, [host, sessionId, hasWorktree]);
  return check;
}

export function Losses({ check, title, branch }: { check: Check; title: string; branch: string }): ReactNode {
  const t = useMessages();
  const status = typeof check === "object" ? check : undefined;
  const lost = KINDS.flatMap((kind) => (status?.[kind].count ? { kind, ...status[kind] } : []));
  if (status?.shared) return <p>{t.shared(title)}</p>;
  return (
    <>
      <p>{t.goes(title, branch)}</p>
      <div className="losses stack" aria-live="polite">
        {check === "checking" && (
          <p className="line muted">
            <Icon name="spinner" />
            {t.checking}
          </p>
        )}
        {(check === "unknown" || lost.length > 0) && (
          <p className="line">
            <Icon name="warning" className="warning" />
            {status ? t.losses : t.unknownLosses}
          </p>
        )}
        {lost.map(({ kind, count, names }) => (
          <div key={kind} className="field">
            <h3>{t[kind](count)}</h3>
            <Scroller label={t[kind](count)}>
              <ul className="plain-list small">
                {names.map((name) => (
                  <li key={name}>{name}</li>
                ))}
                {count > names.length && <li className="muted">{t.more(count - names.length)}</li>}
              </ul>
            </Scroller>
          </div>
        ))}
      </div>
      <p className="muted">{t.restorable}</p>
    </>
  );
}
