import "./connect.css";
import { type Preset, type Provider, type ProviderDraft, presets, type Setup } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type ReactNode, useState } from "react";
import { AgentList } from "../agents/entry.ts";
import { CopyProviders } from "../hosts/entry.tsx";
import type { Host } from "../rpc/host.ts";
import { openLogin } from "../settings/open.ts";
import { Button } from "../ui/Button.tsx";
import { Loading } from "../ui/Loading.tsx";
import { useMessages } from "./messages.ts";
import { ProviderForm } from "./ProviderForm.tsx";
import { ProviderRow } from "./ProviderRow.tsx";
import { setupAtomOf } from "./setup.ts";

export function ConnectScreen({ host, onConnected }: { host: Host; onConnected?: () => void }): ReactNode {
  const setup = useAtomValue(setupAtomOf(host));
  const [editing, setEditing] = useState<ProviderDraft>();
  const saved = (): void => {
    setEditing(undefined);
    onConnected?.();
  };
  if (!setup) return <Loading />;
  return (
    <div className="connect">
      {editing ? (
        <ProviderForm
          host={host}
          setup={setup}
          initial={editing}
          onBack={() => setEditing(undefined)}
          onSaved={saved}
        />
      ) : (
        <Catalog
          host={host}
          setup={setup}
          onPick={({ id, name, api, baseURL }) => setEditing({ id, name, api, baseURL })}
        />
      )}
    </div>
  );
}

function Catalog({ host, setup, onPick }: { host: Host; setup: Setup; onPick(start: ProviderDraft): void }): ReactNode {
  const t = useMessages();
  const known = (title: string, providers: Provider[]): ReactNode =>
    providers.length > 0 && (
      <Group title={title}>
        <ul className="plain-list providers">
          {providers.map((provider) => (
            <ProviderRow
              key={provider.id}
              host={host}
              provider={provider}
              isDefault={provider.id === setup.model?.provider}
              onEdit={() => onPick(provider)}
            />
          ))}
        </ul>
      </Group>
    );
  const offered = (title: string, choices: Preset[]): ReactNode => (
    <Group title={title}>
      <div className="presets">
        {choices.map((preset) => (
          <Button key={preset.id} onClick={() => onPick(setup.providers.find(({ id }) => id === preset.id) ?? preset)}>
            {preset.name}
          </Button>
        ))}
      </div>
    </Group>
  );
  const pickCustom = (): void =>
    onPick({ id: `custom-${crypto.randomUUID().slice(0, 8)}`, name: "", api: "openai-chat", baseURL: "" });

  return (
    <div className="connect-page">
      <div className="stack">
        <h2 className="headline">{t.connect}</h2>
        <p className="muted">{t.intro}</p>
      </div>
      {host.name && <CopyProviders host={host} />}
      {known(
        t.yours,
        setup.providers.filter(({ saved }) => saved),
      )}
      {known(
        t.foundInEnvironment,
        setup.providers.filter(({ saved }) => !saved),
      )}
      {setup.agents.length + setup.lackingAdapter.length > 0 && <AgentList host={host} setup={setup} />}
      {offered(
        t.hosted,
        presets.filter(({ keyVariables }) => keyVariables.length > 0),
      )}
      {offered(
        host.name ? t.onHost(host.name) : t.local,
        presets.filter(({ keyVariables }) => keyVariables.length === 0),
      )}
      <Group title={t.other}>
        <div className="presets">
          <Button icon="add" onClick={pickCustom}>
            {t.custom}
          </Button>
          <Button onClick={openLogin}>{t.organisation}</Button>
        </div>
      </Group>
    </div>
  );
}

function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="stack">
      <h3 className="group-title">{title}</h3>
      {children}
    </div>
  );
}
