import type { Retry, SessionState } from "@wavedeck/protocol";
import { type ReactNode, useEffect, useState } from "react";
import { useProblemTexts } from "../problems/messages.ts";
import { isBusy } from "../session/session.ts";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { useMessages } from "./messages.ts";

/** One line that says what the session is doing. It keeps its height when idle, so that the transcript does not hop. */
export function Activity({ state, onCancel }: { state: SessionState; onCancel(): void }): ReactNode {
  const t = useMessages();
  const problemTexts = useProblemTexts();
  const { retry, asks, activity } = state;
  const waiting = asks.length > 0;
  const doing = waiting ? t.waiting : activity === "compacting" ? t.compacting : t.working;
  const busy = isBusy(state);
  return (
    <div className="activity line muted small">
      {busy && (retry ? <Icon name="warning" className="warning" /> : <Icon name={waiting ? "queued" : "spinner"} />)}
      <span role="status" className="truncate" title={retry?.problem.message}>
        {busy && (retry ? problemTexts[retry.problem.code][0] : doing)}
      </span>
      {busy && !retry && <span className="activity-note">{t.escapeToStop}</span>}
      {busy && retry && (
        <>
          <Countdown key={retry.at} retry={retry} />
          <Button variant="link" onClick={onCancel}>
            {t.cancel}
          </Button>
        </>
      )}
    </div>
  );
}

function Countdown({ retry }: { retry: Retry }): ReactNode {
  const t = useMessages();
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.ceil((retry.at - now) / 1000));
  return (
    <span role="timer" className="activity-note">
      {t.retrying(seconds, retry.attempt, retry.of)}
    </span>
  );
}
