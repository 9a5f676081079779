import { useAtomValue, useSetAtom } from "jotai";
import type { ReactNode } from "react";
import { Renames } from "../ide/slots.tsx";
import { type ChatAddress, openNewChat, screenAtom } from "../navigation/navigation.ts";
import { SettingsButton } from "../settings/SettingsButton.tsx";
import { IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { baseName, withTilde } from "../ui/paths.ts";
import { useMessages } from "./messages.ts";

export function ChatHeader({ address, title, cwd }: { address: ChatAddress; title?: string; cwd?: string }): ReactNode {
  const t = useMessages();
  const home = useAtomValue(address.host.infoAtom)?.home;
  const setScreen = useSetAtom(screenAtom);
  return (
    <div className="toolbar chat-header">
      <IconButton
        icon="arrowLeft"
        className="narrow-only"
        label={t.showSessions}
        onClick={() => setScreen("sessions")}
      />
      <h1 className="grow truncate" title={title}>
        <Renames address={address}>{title || "Wavedeck"}</Renames>
      </h1>
      {cwd && (
        <span className="chat-folder line muted small" title={withTilde(home, cwd)}>
          <Icon name="folder" />
          <span className="truncate">{baseName(cwd)}</span>
        </span>
      )}
      <span className="line narrow-only">
        <IconButton icon="add" label={t.newChat} onClick={openNewChat} />
        <SettingsButton />
      </span>
    </div>
  );
}
