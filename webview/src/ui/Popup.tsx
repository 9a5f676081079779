import { Popover } from "radix-ui";
import type { ReactNode } from "react";

interface PopupProps extends Pick<Popover.PopoverProps, "open" | "onOpenChange"> {
  side?: "top" | "bottom";
  align?: "start" | "end";
  trigger: ReactNode;
  label: string;
  className: string;
  /** Where focus goes on closing, if not back to the trigger. */
  returnFocus?: () => void;
  children: ReactNode;
}

export function Popup({
  side = "top",
  align = "start",
  trigger,
  label,
  className,
  returnFocus,
  children,
  ...state
}: PopupProps): ReactNode {
  return (
    <Popover.Root {...state}>
      <Popover.Trigger asChild>{trigger}</Popover.Trigger>
      <Popover.Content
        className={`popup ${className}`}
        aria-label={label}
        side={side}
        align={align}
        sideOffset={4}
        collisionPadding={8}
        onCloseAutoFocus={(event) => {
          if (!returnFocus) return;
          event.preventDefault();
          if (document.activeElement === document.body) returnFocus();
        }}
      >
        {children}
      </Popover.Content>
    </Popover.Root>
  );
}
