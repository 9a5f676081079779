import { type AriaAttributes, type ComponentProps, type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { Input } from "./Fields.tsx";
import { Icon, type IconName } from "./Icon.tsx";

export interface Option {
  key: string;
  label: string;
  hint?: string;
  /** Null leaves an icon's room empty, so that labels line up. */
  icon?: IconName | null;
  pick(): void;
}

export interface OptionsControl {
  id: string;
  options: Option[];
  active: Option | undefined;
  /** For the text field, which keeps the focus while the arrow keys move through the list. */
  fieldProps: AriaAttributes;
  /** Returns whether the key was one of the list's. */
  handleKey(event: KeyboardEvent): boolean;
}

/** Until the user moves, and again once `query` changes, the option at `initial` is active; -1 means none. */
export function useOptions(options: Option[], query: string, initial = 0): OptionsControl {
  const id = useId();
  const [moved, setMoved] = useState<{ query: string; key?: string }>();
  if (moved && moved.query !== query) setMoved(undefined);
  const movedTo = options.findIndex((option) => option.key === moved?.key);
  const index = movedTo < 0 ? initial : movedTo;
  const active = options[index];

  const handleKey = (event: KeyboardEvent): boolean => {
    if (options.length === 0 || event.nativeEvent.isComposing) return false;
    if (event.key === "ArrowDown") setMoved({ query, key: options[(index + 1) % options.length]?.key });
    else if (event.key === "ArrowUp") setMoved({ query, key: options.at(Math.max(index, 0) - 1)?.key });
    else if (event.key === "Enter" && active) active.pick();
    else return false;
    event.preventDefault();
    return true;
  };
  const fieldProps: AriaAttributes = {
    "aria-autocomplete": "list",
    "aria-controls": options.length > 0 ? id : undefined,
    "aria-activedescendant": active && `${id}-${index}`,
  };
  return { id, options, active, fieldProps, handleKey };
}

const reveal = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: "nearest" });

export function OptionList({ control, label }: { control: OptionsControl; label: string }): ReactNode {
  if (control.options.length === 0) return null;
  return (
    <div
      id={control.id}
      className="options"
      role="listbox"
      aria-label={label}
      tabIndex={0}
      onKeyDown={control.handleKey}
      onMouseDown={(event) => event.preventDefault()}
    >
      {control.options.map((option, index) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the field has the keys
        <div
          key={option.key}
          id={`${control.id}-${index}`}
          ref={option === control.active ? reveal : undefined}
          className="option"
          role="option"
          aria-selected={option === control.active}
          onClick={option.pick}
        >
          {option.icon !== undefined && (
            <span className="option-mark muted">{option.icon && <Icon name={option.icon} />}</span>
          )}
          <span className="option-label truncate">{option.label}</span>{" "}
          <span className="muted small truncate">{option.hint}</span>
        </div>
      ))}
    </div>
  );
}

/** A text field that filters or completes the list that `control` describes. */
export function OptionField({ control, ...rest }: { control: OptionsControl } & ComponentProps<"input">): ReactNode {
  return (
    <Input
      role="combobox"
      aria-expanded={control.options.length > 0}
      onKeyDown={control.handleKey}
      {...control.fieldProps}
      {...rest}
    />
  );
}
