import type { ReactNode } from "react";
import { Icon } from "./Icon.tsx";
import { useMessages } from "./messages.ts";

export function Loading(): ReactNode {
  const t = useMessages();
  return (
    <div className="empty-state loading muted" role="status">
      <Icon name="spinner" />
      {t.loading}
    </div>
  );
}
