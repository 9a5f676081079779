import type { ReactNode } from "react";
import { IconButton } from "./Button.tsx";
import { useMessages } from "./messages.ts";

interface ChipProps {
  picture: ReactNode;
  name: string;
  title?: string;
  onRemove?: () => void;
}

export function Chip({ picture, name, title, onRemove }: ChipProps): ReactNode {
  const t = useMessages();
  return (
    <span className="chip" title={title}>
      {picture}
      <span className="truncate">{name}</span>
      {onRemove && <IconButton icon="close" label={t.remove(name)} onClick={onRemove} />}
    </span>
  );
}
