import { type PermissionMode, permissionModes } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Menu, MenuChoices } from "../ui/Menu.tsx";
import { useMessages } from "./messages.ts";

export function ModePicker({
  value,
  disabled,
  onChange,
}: {
  value: PermissionMode;
  disabled: boolean;
  onChange(mode: PermissionMode): void;
}): ReactNode {
  const t = useMessages();
  const name = t.modes[value].label;
  const choices = permissionModes.map((mode) => ({ value: mode, ...t.modes[mode] }));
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
