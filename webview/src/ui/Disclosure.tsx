import type { ReactNode } from "react";
import { Icon } from "./Icon.tsx";

interface DisclosureProps {
  summary: ReactNode;
  open: boolean;
  onToggle(open: boolean): void;
  /** Without any, the summary is a plain line. */
  children?: ReactNode;
}

/** A quiet line that unfolds. */
export function Disclosure({ summary, open, onToggle, children }: DisclosureProps): ReactNode {
  if (!children) return <div className="disclosure">{summary}</div>;
  return (
    <>
      <button type="button" className="disclosure" aria-expanded={open} onClick={() => onToggle(!open)}>
        {summary}
        <Icon name={open ? "chevronDown" : "chevronRight"} className="chevron small" />
      </button>
      {open && children}
    </>
  );
}
