import type { FileLayer, SettingChange, SettingValue } from "@wavedeck/protocol";
import { type FormEvent, type ReactNode, useId, useState } from "react";
import { Button, IconButton } from "../ui/Button.tsx";
import { Input } from "../ui/Fields.tsx";
import { useMessages } from "./messages.ts";
import { LayerBadge, Select, type SelectChoice } from "./parts.tsx";
import { toast, useReport } from "./Toasts.tsx";
import type { SectionProps } from "./view.ts";

export interface Field {
  /** Its name among the view's values. */
  name: string;
  label: string;
  hint?: string;
  control:
    | { type: "text"; placeholder: string; unit?: string }
    | { type: "select"; unset: string; choices: SelectChoice[] }
    | { type: "switch" };
  /** The value as the control holds it, if that is not simply its text. */
  show?(value: unknown): string;
  /** The keys to set, or what is wrong with the text. By default, the text goes under `name`. */
  parse?(text: string): Record<string, unknown> | string;
  /** More keys that go when this one is reset. */
  resets?: string[];
}

/** Saving to the user's file would have no effect under a project's value, so that change is kept for the folder. */
const layerFor = (current?: SettingValue): FileLayer =>
  current?.layer === "project" || current?.layer === "local" ? "local" : "user";

interface FormProps extends SectionProps {
  fields: Field[];
  /** Offers to save only once something has changed, for a page with another form on it. */
  quiet?: boolean;
}

/** Holds only what the user has typed, so that all else follows the files, and only that is sent. */
export function Form({ settings, view, fields, quiet }: FormProps): ReactNode {
  const t = useMessages();
  const report = useReport();
  const [typed, setTyped] = useState<Record<string, string | undefined>>({});
  const [errors, setErrors] = useState<Record<string, string | undefined>>({});

  const storedText = ({ name, control, show = String }: Field): string => {
    const current = view.values[name];
    return current && (current.layer !== "default" || control.type === "switch") ? show(current.value) : "";
  };
  const textOf = (field: Field): string =>
    (view.values[field.name]?.layer === "managed" ? undefined : typed[field.name]) ?? storedText(field);
  const type = (name: string, text?: string): void => {
    setTyped((all) => ({ ...all, [name]: text }));
    setErrors((all) => ({ ...all, [name]: undefined }));
  };
  const edited = fields.filter((field) => textOf(field) !== storedText(field));

  async function save(event: FormEvent): Promise<void> {
    event.preventDefault();
    const changes = new Map<FileLayer, SettingChange[]>();
    const wrong: Record<string, string> = {};
    for (const field of edited) {
      const text = textOf(field).trim();
      // An emptied field means no change. Reset takes a value out.
      if (!text) continue;
      const parsed = field.parse?.(text) ?? { [field.name]: text };
      const layer = layerFor(view.values[field.name]);
      if (typeof parsed === "string") wrong[field.name] = parsed;
      else changes.set(layer, [...(changes.get(layer) ?? []), ...Object.entries(parsed).map(toChange)]);
    }
    setErrors(wrong);
    const saving = Promise.all([...changes].map(([layer, list]) => settings.save(layer, list)));
    if (changes.size > 0 && !(await report(saving))) return;
    if (changes.size === 0 && Object.keys(wrong).length === 0) toast(t.nothingChanged);
    // What was typed while the save was under way stays.
    setTyped((all) =>
      Object.fromEntries(Object.entries(all).filter(([name, text]) => wrong[name] || text !== typed[name])),
    );
  }

  async function reset({ name, resets = [] }: Field, current: SettingValue): Promise<void> {
    const changes = [current.key, ...resets].map((key): SettingChange => ({ key, action: "reset" }));
    if (await report(settings.save(layerFor(current), changes))) type(name, undefined);
  }

  return (
    <form className="settings-form" onSubmit={save} noValidate>
      {fields.map((field) => (
        <Row
          key={field.name}
          field={field}
          current={view.values[field.name]}
          text={textOf(field)}
          error={errors[field.name]}
          onType={(text) => type(field.name, text)}
          onReset={(current) => void reset(field, current)}
        />
      ))}
      {(!quiet || edited.length > 0) && (
        <div className="setting">
          <div className="setting-note actions">
            <Button type="submit" variant={edited.length > 0 ? "primary" : "plain"}>
              {t.save}
            </Button>
            {edited.length > 0 && <span className="muted small">{t.unsaved}</span>}
          </div>
        </div>
      )}
    </form>
  );
}

const toChange = ([key, value]: [string, unknown]): SettingChange => ({ key, action: "set", value });

interface RowProps {
  field: Field;
  current: SettingValue | undefined;
  text: string;
  error: string | undefined;
  onType(text: string): void;
  onReset(current: SettingValue): void;
}

function Row({ field: { label, hint, control }, current, text, error, onType, onReset }: RowProps): ReactNode {
  const t = useMessages();
  const id = useId();
  const layer = current?.layer ?? "default";
  const shared = { id, disabled: layer === "managed", "aria-describedby": `${id}-note` };
  return (
    <div className="setting">
      <label className="setting-label" htmlFor={id}>
        {label}
      </label>
      <div className="line">
        {control.type === "text" && (
          <span className="setting-input">
            <Input
              {...shared}
              aria-invalid={error !== undefined}
              placeholder={control.placeholder}
              value={text}
              onChange={(event) => onType(event.target.value)}
            />
            {control.unit && text && <span className="setting-unit muted">{control.unit}</span>}
          </span>
        )}
        {control.type === "select" && (
          <Select
            {...shared}
            label={label}
            value={text}
            choices={[...(layer === "default" ? [{ value: "", label: control.unset }] : []), ...control.choices]}
            onChange={onType}
          />
        )}
        {control.type === "switch" && (
          <input
            {...shared}
            type="checkbox"
            checked={text === "true"}
            onChange={(event) => onType(`${event.target.checked}`)}
          />
        )}
        <LayerBadge layer={layer} />
        {current && (layer === "user" || layer === "local") && (
          <IconButton icon="undo" label={t.reset(label)} onClick={() => onReset(current)} />
        )}
      </div>
      <div id={`${id}-note`} className="setting-note muted small">
        {error && (
          <p className="setting-error" role="alert">
            {error}
          </p>
        )}
        {t.layerNotes[layer] && <p>{t.layerNotes[layer]}</p>}
        {hint && <p>{hint}</p>}
      </div>
    </div>
  );
}
