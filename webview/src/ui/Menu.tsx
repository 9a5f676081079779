import { DropdownMenu } from "radix-ui";
import { type ReactNode, useId } from "react";
import { Icon, type IconName } from "./Icon.tsx";

interface MenuProps extends Pick<DropdownMenu.DropdownMenuProps, "open" | "onOpenChange"> {
  trigger: ReactNode;
  align?: "start" | "end";
  children: ReactNode;
}

/** Stays where its trigger is in the document, and so inside the trigger's landmark. */
export function Menu({ trigger, align = "start", children, ...state }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false} {...state}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Content
        className="popup menu"
        align={align}
        sideOffset={4}
        collisionPadding={8}
        loop
        // An item may have moved the focus on purpose, as to a pane that it opened.
        onCloseAutoFocus={(event) => document.activeElement !== document.body && event.preventDefault()}
      >
        {children}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}

interface MenuItemProps {
  icon: IconName;
  label: string;
  className?: string;
  onSelect(): void;
}

export function MenuItem({ icon, label, className = "", onSelect }: MenuItemProps): ReactNode {
  return (
    <DropdownMenu.Item className={`option ${className}`} onSelect={onSelect}>
      <Icon name={icon} className="muted" />
      {label}
    </DropdownMenu.Item>
  );
}

interface MenuChoicesProps<Value> {
  label: string;
  value: Value;
  choices: { value: Value; label: string; description?: string }[];
  onChange(value: NoInfer<Value>): void;
}

export function MenuChoices<Value extends string>(props: MenuChoicesProps<Value>): ReactNode {
  const labelId = useId();
  return (
    <DropdownMenu.RadioGroup value={props.value} aria-labelledby={labelId}>
      <DropdownMenu.Label id={labelId} className="menu-label">
        {props.label}
      </DropdownMenu.Label>
      {props.choices.map(({ value, label, description }) => (
        <DropdownMenu.RadioItem key={value} value={value} className="option" onSelect={() => props.onChange(value)}>
          <span className="option-mark">{value === props.value && <Icon name="check" />}</span>
          <span>
            {label}
            {description && <div className="muted small">{description}</div>}
          </span>
        </DropdownMenu.RadioItem>
      ))}
    </DropdownMenu.RadioGroup>
  );
}
