import { type PermissionMode, permissionModes } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Menu, MenuChoices } from "../ui/Menu.tsx";
import { useMessages } from "./messages.ts";

interface ModeProps<Mode> {
  value: Mode;
  disabled: boolean;
  onChange(mode: Mode): void;
}

export function ModePicker(props: ModeProps<PermissionMode>): ReactNode {
  const t = useMessages();
  return <ModeMenu {...props} choices={permissionModes.map((mode) => ({ value: mode, ...t.modes[mode] }))} />;
}

export function ModeMenu<Mode extends string>({
  value,
  choices,
  disabled,
  onChange,
}: ModeProps<Mode> & { choices: { value: Mode; label: string; description?: string }[] }): ReactNode {
  const t = useMessages();
  const name = choices.find((choice) => choice.value === value)?.label ?? value;
  return (
    <Menu
      trigger={
        <Button
          variant="quiet"
          className="mode-trigger small"
          data-mode={value}
          disabled={disabled}
          aria-label={`${t.mode}: ${name}`}
        >
          <span className="truncate">{name}</span>
          <Icon name="chevronDown" className="small" />
        </Button>
      }
    >
      <MenuChoices label={t.mode} value={value} choices={choices} onChange={onChange} />
    </Menu>
  );
}
