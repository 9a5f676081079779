import type { Answer, DaemonStatus } from "@wavedeck/protocol";
import { type ReactNode, useState } from "react";
import { PlaceContext } from "../ide/place.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions } from "../rpc/hooks.ts";
import { localHost } from "../rpc/hosts.ts";
import { useMessages as useListMessages } from "../session-list/messages.ts";
import { AskCard } from "../transcript/entry.tsx";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Icon } from "../ui/Icon.tsx";
import { baseName } from "../ui/paths.ts";
import { useMessages } from "./messages.ts";

/** What another build's daemon is doing. Its approvals are answered here, so that it can finish and be replaced. */
export function OtherBuild({ name: host, daemon }: { name: string; daemon: DaemonStatus }): ReactNode {
  const t = useMessages();
  const { run, pending, problem } = useActions();
  const [confirming, setConfirming] = useState(false);
  const busy = daemon.sessions.length > 0;
  const replace = (stopTurns: boolean): void => {
    setConfirming(false);
    run("replace", () => localHost.request("host/replace", { host, stopTurns }));
  };
  return (
    <div className="host-card stack">
      <h2 aria-live="polite">{t.otherBuild(host, daemon.version)}</h2>
      <p className="muted">{busy ? t.replacedWhenIdle : t.inUseElsewhere}</p>
      <ul className="plain-list stack">
        {daemon.sessions.map((session) => (
          <Busy
            key={session.id}
            session={session}
            onAnswer={(askId, answer) =>
              run("answer", () => localHost.request("host/answer", { host, sessionId: session.id, askId, answer }))
            }
          />
        ))}
      </ul>
      {problem && <ProblemView problem={problem} />}
      <div className="actions">
        <Button
          icon={pending === "replace" ? "spinner" : undefined}
          onClick={() => (busy ? setConfirming(true) : replace(false))}
        >
          {t.replaceNow}
        </Button>
      </div>
      {confirming && (
        <Dialog title={t.stopTitle} className="compact" onClose={() => setConfirming(false)}>
          <p>{t.stopWarning(daemon.sessions.length, host)}</p>
          <div className="actions trailing">
            <Button onClick={() => setConfirming(false)}>{t.cancel}</Button>
            <Button className="destructive" onClick={() => replace(true)}>
              {t.stopAndReplace}
            </Button>
          </div>
        </Dialog>
      )}
    </div>
  );
}

interface BusyProps {
  session: DaemonStatus["sessions"][number];
  onAnswer(askId: string, answer: Answer): void;
}

function Busy({ session: { title, cwd, asks }, onAnswer }: BusyProps): ReactNode {
  const t = useMessages();
  const { untitled, running, waiting } = useListMessages();
  const ask = asks.find((each) => each !== null);
  return (
    <li className="stack">
      <p className="line">
        <Icon
          name={asks.length > 0 ? "queued" : "spinner"}
          className="muted"
          label={asks.length > 0 ? waiting : running}
        />
        <span className="grow truncate">{title || untitled}</span>
        <span className="muted small truncate" title={cwd}>
          {baseName(cwd)}
        </span>
      </p>
      {ask && (
        <PlaceContext value={null}>
          <AskCard
            key={ask.id}
            ask={ask}
            cwd={cwd}
            from={title}
            others={asks.length - 1}
            onAnswer={(answer) => onAnswer(ask.id, answer)}
          />
        </PlaceContext>
      )}
      {!ask && asks.length > 0 && <p className="muted small">{t.unknownAsk}</p>}
    </li>
  );
}
