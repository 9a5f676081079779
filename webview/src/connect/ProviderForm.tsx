import { apis, type Provider, type ProviderDraft, presets, type Setup } from "@wavedeck/protocol";
import { useSetAtom } from "jotai";
import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useId, useState } from "react";
import { formatTokens } from "../i18n/format.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Choice, TextField } from "../ui/Fields.tsx";
import { Icon } from "../ui/Icon.tsx";
import { OptionField, OptionList, useOptions } from "../ui/OptionList.tsx";
import { useMessages } from "./messages.ts";
import { setupAtomOf } from "./setup.ts";

interface ProviderFormProps {
  host: Host;
  setup: Setup;
  initial: ProviderDraft;
  onBack(): void;
  onSaved?: () => void;
}

/** Nothing is sent to the address until the user presses a button. */
export function ProviderForm({ host, setup, initial, onBack, onSaved }: ProviderFormProps): ReactNode {
  const t = useMessages();
  const modelId = useId();
  const setSetup = useSetAtom(setupAtomOf(host));
  const known = setup.providers.find(({ id }) => id === initial.id);
  const [draft, setDraft] = useState(initial);
  const [models, setModels] = useState(known?.models ?? []);
  const [typedModel, setTypedModel] = useState(setup.model?.provider === initial.id ? setup.model.model : "");
  const [outcome, setOutcome] = useState<{ tested: string; milliseconds: number } | "noneFound" | "undiscovered">();
  const { run, pending, problem } = useActions<"find" | "test" | "save">();

  const model = typedModel.trim();
  const provider = tidy(draft);
  const subject = JSON.stringify([provider, model]);
  const ready = provider.baseURL !== "" && model !== "";

  const find = (event: SyntheticEvent): void => {
    event.preventDefault();
    run("find", async (signal) => {
      setOutcome("undiscovered");
      const found = await host.request("provider/discover", { provider }, signal);
      setModels(found);
      setOutcome(found.length === 0 ? "noneFound" : undefined);
      if (found.length === 1) setTypedModel((typed) => typed || (found[0]?.id ?? ""));
      document.getElementById(modelId)?.focus();
    });
  };
  const test = (): void =>
    run("test", async (signal) => {
      setOutcome(undefined);
      setOutcome({ tested: subject, ...(await host.request("provider/test", { provider, model }, signal)) });
    });
  const save = (): void =>
    run("save", async () => {
      setOutcome(undefined);
      const all = models.some(({ id }) => id === model) ? models : [{ id: model }, ...models];
      setSetup(await host.request("provider/save", { provider, models: all, model }));
      onSaved?.();
    });

  const saveOnEnter = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.repeat || event.nativeEvent.isComposing || !ready) return;
    // What is typed may be only the start of a listed name.
    if (filter && options.options.length > 0) return;
    event.preventDefault();
    save();
  };

  // Once a model is chosen the whole list shows again, so that choosing another takes no deleting.
  const filter = models.some(({ id }) => id === model) ? "" : model.toLowerCase();
  const options = useOptions(
    models
      .filter(({ id }) => id.toLowerCase().includes(filter))
      .map(({ id, contextWindow }) => ({
        key: id,
        label: id,
        hint: contextWindow ? t.context(formatTokens(contextWindow)) : undefined,
        icon: id === model ? "check" : null,
        pick: () => setTypedModel(id),
      })),
    model,
    -1,
  );

  return (
    <form className="connect-page" onSubmit={find}>
      <div className="line">
        <IconButton icon="arrowLeft" label={t.back} onClick={onBack} />
        <h2 className="headline truncate">{initial.name || t.custom}</h2>
      </div>
      <ConnectionFields draft={draft} known={known} onChange={(change) => setDraft({ ...draft, ...change })} />
      <div className="field">
        <label htmlFor={modelId}>{t.model}</label>
        <div className="line">
          <OptionField
            id={modelId}
            control={options}
            placeholder={t.modelPlaceholder}
            value={typedModel}
            onChange={(event) => setTypedModel(event.target.value)}
            onKeyDown={(event) => options.handleKey(event) || saveOnEnter(event)}
          />
          <Button type="submit" icon={pending === "find" ? "spinner" : "search"} disabled={!provider.baseURL}>
            {t.findModels}
          </Button>
        </div>
        <OptionList control={options} label={t.foundModels} />
        {setup.model && setup.model.provider !== initial.id && <p className="muted small">{t.becomesDefault}</p>}
        {outcome === "noneFound" && <p className="muted small">{t.noneFound}</p>}
        {outcome === "undiscovered" && problem && <p className="muted small">{t.typeInstead}</p>}
      </div>
      {problem && <ProblemView problem={problem} onConnectScreen />}
      <div className="actions">
        <Button variant="primary" disabled={!ready} onClick={save}>
          {t.save}
        </Button>
        <Button icon={pending === "test" ? "spinner" : undefined} disabled={!ready} onClick={test}>
          {t.test}
        </Button>
        <p className="line" role="status">
          {typeof outcome === "object" && outcome.tested === subject && (
            <>
              <Icon name="done" className="success" />
              {t.works(Math.round(outcome.milliseconds))}
            </>
          )}
        </p>
      </div>
    </form>
  );
}

/** Pasted values bring stray spaces, and a provider without a name goes by its server's. */
function tidy(draft: ProviderDraft): ProviderDraft {
  const baseURL = draft.baseURL.trim();
  const name = draft.name.trim() || (URL.canParse(baseURL) && new URL(baseURL).host) || baseURL;
  return { ...draft, name, baseURL, apiKey: draft.apiKey?.trim() || undefined };
}

interface ConnectionFieldsProps {
  draft: ProviderDraft;
  known: Provider | undefined;
  onChange(change: Partial<ProviderDraft>): void;
}

function ConnectionFields({ draft, known, onChange }: ConnectionFieldsProps): ReactNode {
  const t = useMessages();
  const preset = presets.find(({ id }) => id === draft.id);
  const needsKey = !!preset?.keyVariables.length;
  const keptKey = known?.keyVariable ? t.keyInEnvironment(known.keyVariable) : known?.hasKey && t.keyKept;
  return (
    <>
      <TextField
        label={t.address}
        placeholder="https://llm.example.com/v1"
        autoFocus={!needsKey}
        value={draft.baseURL}
        onChange={(event) => onChange({ baseURL: event.target.value })}
      />
      {!preset && (
        <>
          <fieldset>
            <legend>{t.api}</legend>
            <div className="api-styles">
              {apis.map((api) => (
                <Choice
                  key={api}
                  type="radio"
                  name="api"
                  label={t.apis[api]}
                  checked={draft.api === api}
                  onChange={() => onChange({ api })}
                />
              ))}
            </div>
          </fieldset>
          <TextField label={t.name} value={draft.name} onChange={(event) => onChange({ name: event.target.value })} />
        </>
      )}
      <TextField
        label={t.key}
        type="password"
        hint={t.keyHint}
        placeholder={keptKey || (needsKey ? undefined : t.keyOptional)}
        autoFocus={needsKey}
        value={draft.apiKey ?? ""}
        onChange={(event) => onChange({ apiKey: event.target.value })}
      />
    </>
  );
}
