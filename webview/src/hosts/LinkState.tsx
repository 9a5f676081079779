import type { LinkStatus } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import type { ReactNode } from "react";
import { ProblemView } from "../problems/ProblemView.tsx";
import type { Host } from "../rpc/host.ts";
import { isRetrying, linkAtomOf } from "../rpc/remotes.ts";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Loading, Opening } from "../ui/Loading.tsx";
import { connectHost } from "./actions.ts";
import { useMessages } from "./messages.ts";
import { OtherBuild } from "./OtherBuild.tsx";

type Obstacle = Exclude<LinkStatus, { state: "connecting" | "connected" }>;

/** With `conversation`, the stage shows under a conversation's outline. */
export function Gate({ host, conversation }: { host: Host; conversation?: boolean }): ReactNode {
  const t = useMessages();
  const status = useAtomValue(linkAtomOf(host));
  const name = host.name ?? "";
  if (status.state === "connecting" || status.state === "connected") {
    const Waiting = conversation ? Opening : Loading;
    return <Waiting text={t.stages[status.state === "connected" ? "starting" : status.stage](name)} />;
  }
  return (
    <div className="host-gate">
      <Remedy name={name} status={status} />
    </div>
  );
}

/** One quiet line for as long as the link may come back by itself. */
export function Notice({ host }: { host: Host }): ReactNode {
  const t = useMessages();
  const status = useAtomValue(linkAtomOf(host));
  const name = host.name ?? "";
  const retrying = status.state === "failed" && isRetrying(status);
  if (status.state !== "connecting" && status.state !== "connected" && !retrying) {
    return (
      <div className="host-notice">
        <Remedy name={name} status={status} />
      </div>
    );
  }
  const stage = status.state === "connecting" && status.stage !== "connecting" && t.stages[status.stage](name);
  return (
    <div className="host-notice line muted small">
      <Icon name="spinner" />
      <span role="status" className="truncate" title={retrying ? status.problem.message : undefined}>
        {stage || t.reconnecting(name)}
      </span>
      {retrying && (
        <Button variant="link" onClick={() => connectHost(name)}>
          {t.tryNow}
        </Button>
      )}
    </div>
  );
}

function Remedy({ name, status }: { name: string; status: Obstacle }): ReactNode {
  const t = useMessages();
  if (status.state === "failed") return <ProblemView problem={status.problem} onRetry={() => connectHost(name)} />;
  if (status.state === "otherBuild") return <OtherBuild name={name} daemon={status.daemon} />;
  if (status.state === "off") {
    return (
      <div className="host-card stack">
        <h2>{t.off(name)}</h2>
        <p className="muted">{t.offAdvice}</p>
        <div className="actions">
          <Button variant="primary" onClick={() => connectHost(name)}>
            {t.connect}
          </Button>
        </div>
      </div>
    );
  }
  return (
    <div className="host-card stack">
      <h2 aria-live="polite">{status.found ? t.oldNode(name, status.found) : t.noNode(name)}</h2>
      <p className="muted">{t.nodeOffer(status.version)}</p>
      <dl className="small">
        <dt className="muted">{t.from}</dt>
        <dd>{status.url}</dd>
        <dt className="muted">{t.into}</dt>
        <dd>{status.folder}</dd>
      </dl>
      <div className="actions">
        <Button variant="primary" onClick={() => connectHost(name, true)}>
          {t.installNode}
        </Button>
        <Button onClick={() => connectHost(name)}>{t.checkAgain}</Button>
      </div>
    </div>
  );
}
