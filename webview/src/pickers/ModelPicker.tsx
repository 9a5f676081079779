import "./pickers.css";
import type { ModelRef, Provider } from "@wavedeck/protocol";
import { type ReactNode, useState } from "react";
import { openModels } from "../settings/open.ts";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { type Option, OptionField, OptionList, useOptions } from "../ui/OptionList.tsx";
import { Popup } from "../ui/Popup.tsx";
import { useMessages } from "./messages.ts";

interface ModelChoice {
  providers: Provider[];
  value: ModelRef | null;
  onChange(model: ModelRef): void;
}

interface ModelPickerProps extends ModelChoice {
  open: boolean;
  onOpenChange(open: boolean): void;
  returnFocus(): void;
}

export function ModelPicker({ providers, value, onChange, ...popup }: ModelPickerProps): ReactNode {
  const t = useMessages();
  const providerName = providers.find(({ id }) => id === value?.provider)?.name ?? value?.provider;
  const current = value ? `${value.model} · ${providerName}` : t.noModel;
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
      <ModelSearch providers={providers} value={value} onChange={choose} />
      <hr />
      <Button variant="quiet" icon="cloud" onClick={openModels}>
        {t.manage}
      </Button>
    </Popup>
  );
}

function ModelSearch({ providers, value, onChange }: ModelChoice): ReactNode {
  const t = useMessages();
  const [query, setQuery] = useState("");
  const words = query.toLowerCase().split(/\s+/);
  const options = providers
    .flatMap((provider) =>
      provider.models.map(
        ({ id }): Option => ({
          key: `${provider.id}/${id}`,
          label: id,
          hint: provider.name,
          icon: provider.id === value?.provider && id === value.model ? "check" : null,
          pick: () => onChange({ provider: provider.id, model: id }),
        }),
      ),
    )
    .filter(({ label, hint }) => words.every((word) => `${label} ${hint}`.toLowerCase().includes(word)));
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
