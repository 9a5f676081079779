import type { SettingsLayer } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type ComponentProps, type ReactNode, useId } from "react";
import type { Host } from "../rpc/host.ts";
import { Button, CopyButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Menu, MenuChoices } from "../ui/Menu.tsx";
import { withTilde } from "../ui/paths.ts";
import { useMessages } from "./messages.ts";

export function Group({ title, hint, children }: { title: string; hint?: string; children: ReactNode }): ReactNode {
  const id = useId();
  return (
    <section className="settings-group" aria-labelledby={id}>
      <h3 id={id} className="group-title">
        {title}
      </h3>
      {hint && <p className="muted small">{hint}</p>}
      {children}
    </section>
  );
}

export function LayerBadge({ layer }: { layer: SettingsLayer }): ReactNode {
  const t = useMessages();
  return (
    <span className="layer" data-layer={layer}>
      {layer === "managed" && <Icon name="lock" className="small" />}
      {t.layers[layer]}
    </span>
  );
}

export interface SelectChoice<Value extends string = string> {
  value: Value;
  label: string;
  description?: string;
}

interface SelectProps<Value extends string> extends Omit<ComponentProps<"button">, "onChange"> {
  label: string;
  value: Value;
  choices: SelectChoice<Value>[];
  onChange(value: NoInfer<Value>): void;
}

/** Drawn in the page, because an IDE's browser misplaces the system's own drop-down. */
export function Select<Value extends string>({
  label,
  value,
  choices,
  onChange,
  ...rest
}: SelectProps<Value>): ReactNode {
  const current = choices.find((choice) => choice.value === value)?.label ?? value;
  return (
    <Menu
      trigger={
        <Button className="select" aria-label={`${label}: ${current}`} {...rest}>
          <span className="grow truncate">{current}</span>
          <Icon name="chevronDown" className="small muted" />
        </Button>
      }
    >
      <MenuChoices label={label} value={value} choices={choices} onChange={onChange} />
    </Menu>
  );
}

interface FileLinkProps {
  host: Host;
  label: string;
  file: { path: string; exists: boolean } | undefined;
}

/** Neither a browser nor an IDE on another machine can open the file, so there the path is for copying. */
export function FileLink({ host, label, file }: FileLinkProps): ReactNode {
  const t = useMessages();
  const home = useAtomValue(host.infoAtom)?.home;
  if (!file) return null;
  const { path, exists } = file;
  const name = <code>{withTilde(home, path)}</code>;
  return (
    <div className="setting">
      <span className="setting-label">{label}</span>
      <div className="line file-link">
        {host.ideView && exists ? (
          <Button variant="link" onClick={() => void host.request("ide/openFile", { path }).catch(() => {})}>
            {name}
          </Button>
        ) : (
          name
        )}
        <CopyButton text={path} label={t.copyPath(label)} />
      </div>
      {!exists && <p className="setting-note muted small">{t.notCreated}</p>}
    </div>
  );
}
