import type { ReactNode } from "react";
import type { SessionAddress } from "../navigation/navigation.ts";
import { IconButton } from "../ui/Button.tsx";
import { Menu, MenuItem } from "../ui/Menu.tsx";
import { exportSession, forkSession } from "./actions.tsx";
import { useMessages } from "./messages.ts";

export function SessionMenu({ address }: { address: SessionAddress }): ReactNode {
  const t = useMessages();
  return (
    <Menu align="end" trigger={<IconButton icon="more" label={t.actions} />}>
      <MenuItem icon="branch" label={t.fork} onSelect={() => forkSession(address)} />
      <MenuItem icon="download" label={t.export} onSelect={() => exportSession(address, t.exportCopied)} />
    </Menu>
  );
}
