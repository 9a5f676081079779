import type { ComponentProps, ReactNode } from "react";

/** A box that may overflow. It takes focus, because that is the only way to scroll it by keyboard. */
export function Scroller({ label, className = "", ...rest }: ComponentProps<"div"> & { label: string }): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex lint/a11y/useSemanticElements: it scrolls, and is no form group
  return <div role="group" aria-label={label} tabIndex={0} className={`scroller ${className}`} {...rest} />;
}
