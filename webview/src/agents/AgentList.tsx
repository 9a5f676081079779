import "./agents.css";
import { agentOf, type Setup } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { Button } from "../ui/Button.tsx";
import { useMessages } from "./messages.ts";

export function AgentList({ host, setup }: { host: Host; setup: Setup }): ReactNode {
  const t = useMessages();
  const { run, pending, problem } = useActions<string>();
  const use = (id: string): void => run(id, (signal) => host.request("agent/use", { id }, signal));
  const leave = (id: string): void =>
    run(id, () => host.request("settings/save", { layer: "user", changes: [{ key: "agent", action: "reset" }] }));
  return (
    <div className="stack">
      <h3 className="group-title">{t.installed}</h3>
      <p className="muted">{t.noKeyNeeded}</p>
      <ul className="plain-list providers">
        {[...setup.agents, ...setup.lackingAdapter].map((agent) => {
          const { id, name, command } = agent;
          const isDefault = id === agentOf(setup.model);
          return (
            <li key={id} className="line">
              <div className="grow">
                <p className="line">
                  <span className="truncate">{name}</span>
                  {isDefault && <span className="badge">{t.default}</span>}
                </p>
                {setup.agents.includes(agent) ? (
                  <p className="muted small truncate">{command}</p>
                ) : (
                  <p className="muted small">
                    {t.needsAdapter} <code className="agent-install">{command}</code>
                  </p>
                )}
              </div>
              <Button
                aria-label={isDefault ? undefined : t.useNamed(name)}
                icon={pending === id ? "spinner" : undefined}
                onClick={() => (isDefault ? leave : use)(id)}
              >
                {isDefault ? t.leave : t.use}
              </Button>
            </li>
          );
        })}
      </ul>
      {problem && <ProblemView problem={problem} onConnectScreen />}
    </div>
  );
}
