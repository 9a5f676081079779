import type { ReactNode } from "react";
import { Icon } from "./Icon.tsx";
import { useMessages } from "./messages.ts";

/** The outline of a conversation, with a light that sweeps over its pane. */
export function Opening({ text }: { text?: string }): ReactNode {
  const t = useMessages();
  return (
    <div className="opening loading column stack muted" role="status">
      <i />
      <i />
      <i />
      <i />
      {text ?? t.loading}
    </div>
  );
}

export function Loading({ text }: { text?: string }): ReactNode {
  const t = useMessages();
  return (
    <div className="empty-state loading muted" role="status">
      <Icon name="spinner" />
      {text ?? t.loading}
    </div>
  );
}
