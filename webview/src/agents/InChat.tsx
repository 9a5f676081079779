import "./agents.css";
import type { ReactNode } from "react";
import { ModeMenu } from "../pickers/ModePicker.tsx";
import { ProblemView } from "../problems/ProblemView.tsx";
import { IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Popup } from "../ui/Popup.tsx";
import { useMessages } from "./messages.ts";
import type { HostedAgent } from "./useAgent.ts";

interface AgentControlsProps {
  agent: HostedAgent;
  disabled: boolean;
  onMode(mode: string): void;
}

/** Stands where our own modes would. */
export function AgentControls({ agent: { name, mode, offers }, disabled, onMode }: AgentControlsProps): ReactNode {
  const t = useMessages();
  const choices = offers?.modes.map(({ id, name, description }) => ({ value: id, label: name, description })) ?? [];
  return (
    <>
      <Popup
        label={t.limits(name)}
        className="agent-limits"
        trigger={<IconButton icon="shield" label={t.limits(name)} />}
      >
        <strong>{t.ownTools(name)}</strong>
        <p>{t.notBound}</p>
        <p className="muted">{t.stillHolds}</p>
      </Popup>
      {choices.length > 1 && <ModeMenu value={mode ?? ""} choices={choices} disabled={disabled} onChange={onMode} />}
    </>
  );
}

/** What to know before a message starts it. */
export function AgentNotice({ agent: { name, problem, retry } }: { agent: HostedAgent }): ReactNode {
  const t = useMessages();
  if (problem) return <ProblemView problem={problem} onRetry={retry} />;
  return (
    <p className="agent-notice line muted small">
      <Icon name="shield" />
      <span>{`${t.ownTools(name)} ${t.notBound}`}</span>
    </p>
  );
}
