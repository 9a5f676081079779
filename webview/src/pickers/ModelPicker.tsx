import "./pickers.css";
import { AGENTS_OWN_MODEL, type AgentInfo, agentProvider, type ModelRef, type Provider } from "@wavedeck/protocol";
import { type ReactNode, useState } from "react";
import type { HostedAgent } from "../agents/useAgent.ts";
import { openModels } from "../settings/open.ts";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { type Option, OptionField, OptionList, useOptions } from "../ui/OptionList.tsx";
import { Popup } from "../ui/Popup.tsx";
import { useMessages } from "./messages.ts";

interface ModelChoice {
  providers: Provider[];
  agents: AgentInfo[];
  /** The agent that `value` stands for, if any. */
  agent?: HostedAgent;
  value: ModelRef | null;
  onChange(model: ModelRef): void;
}

interface ModelPickerProps extends ModelChoice {
  open: boolean;
  onOpenChange(open: boolean): void;
  returnFocus(): void;
}

export function ModelPicker({ providers, agents, agent, value, onChange, ...popup }: ModelPickerProps): ReactNode {
  const t = useMessages();
  const providerName = agent?.name ?? providers.find(({ id }) => id === value?.provider)?.name ?? value?.provider;
  const agentAlone = value?.model === AGENTS_OWN_MODEL && agent?.name;
  const current = agentAlone || (value ? `${value.model} · ${providerName}` : t.noModel);
  const choose = (model: ModelRef): void => {
    onChange(model);
    popup.onOpenChange(false);
  };
  return (
    <Popup
      {...popup}
      label={t.models}
      className="model-popup"
      trigger={
        <Button variant="quiet" className="small" aria-label={`${t.model}: ${current}`} title={current}>
          <span className="truncate">{current}</span>
          <Icon name="chevronDown" className="small" />
        </Button>
      }
    >
      <ModelSearch providers={providers} agents={agents} agent={agent} value={value} onChange={choose} />
      <hr />
      <Button variant="quiet" icon="cloud" onClick={openModels}>
        {t.manage}
      </Button>
    </Popup>
  );
}

function ModelSearch({ providers, agents, agent, value, onChange }: ModelChoice): ReactNode {
  const t = useMessages();
  const [query, setQuery] = useState("");
  const words = query.toLowerCase().split(/\s+/);
  const option = (provider: string, model: string, label: string, hint: string): Option => ({
    key: `${provider}/${model}`,
    label,
    hint,
    icon: provider === value?.provider && model === value.model ? "check" : null,
    pick: () => onChange({ provider, model }),
  });
  const options = [
    ...agents.map(({ id, name }) => option(agentProvider(id), AGENTS_OWN_MODEL, name, t.agent)),
    ...(agent?.offers?.models ?? [])
      .filter(({ id }) => id !== AGENTS_OWN_MODEL)
      .map(({ id, name }) => option(value?.provider ?? "", id, name, agent?.name ?? "")),
    ...providers.flatMap(({ id: provider, name, models }) => models.map(({ id }) => option(provider, id, id, name))),
  ].filter(({ label, hint }) => words.every((word) => `${label} ${hint}`.toLowerCase().includes(word)));
  const current = options.findIndex(({ icon }) => icon);
  const control = useOptions(options, query, query ? 0 : Math.max(current, 0));
  return (
    <div className="field">
      <OptionField
        control={control}
        aria-label={t.filter}
        placeholder={t.filter}
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      <OptionList control={control} label={t.models} />
      {options.length === 0 && <p className="menu-label">{t.noMatch}</p>}
    </div>
  );
}
