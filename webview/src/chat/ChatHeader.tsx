import type { SessionState } from "@wavedeck/protocol";
import { useAtomValue, useSetAtom } from "jotai";
import type { ReactNode } from "react";
import { Changes } from "../changes/entry.tsx";
import { HostTag } from "../hosts/entry.tsx";
import { Renames } from "../ide/slots.tsx";
import { withKeys } from "../navigation/keys.ts";
import { type ChatAddress, closeChat, openNewChat, screenAtom } from "../navigation/navigation.ts";
import { splitAtom } from "../navigation/panes.ts";
import { sessionOf } from "../session/session.ts";
import { SessionMenu } from "../session-actions/SessionMenu.tsx";
import { useSummary } from "../session-list/listing.ts";
import { SettingsButton } from "../settings/SettingsButton.tsx";
import { IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { baseName, withTilde } from "../ui/paths.ts";
import { WorktreeButton } from "../worktree/entry.tsx";
import { useMessages } from "./messages.ts";

export function ChatHeader({ address, state }: { address: ChatAddress; state: SessionState | null }): ReactNode {
  const t = useMessages();
  const { host, sessionId } = address;
  const home = useAtomValue(host.infoAtom)?.home;
  const split = useAtomValue(splitAtom);
  // The list has the title before the session has loaded, and a new one before it is stored.
  const known = useSummary(address) ?? state;
  const { title, cwd } = known ?? { title: sessionId ? "" : t.newChat, cwd: "" };
  const session = sessionId && sessionOf(host, sessionId);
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
      {session && <HostTag host={host} />}
      {session && known?.worktree && <WorktreeButton session={session} worktree={known.worktree} />}
      {cwd && !known?.worktree && (
        <span className="chat-folder line muted small" title={withTilde(home, cwd)}>
          <Icon name="folder" />
          <span className="truncate">{baseName(cwd)}</span>
        </span>
      )}
      {session && state?.changeCount !== undefined && <Changes key={session.id} session={session} />}
      {sessionId && <SessionMenu address={{ host, sessionId }} />}
      <span className="chat-shortcuts narrow-only">
        <IconButton icon="add" label={t.newChat} onClick={openNewChat} />
        <SettingsButton />
      </span>
      {split && (
        <IconButton
          icon="close"
          label={t.closePane}
          title={withKeys(t.closePane, "Q")}
          onClick={() => closeChat(address)}
        />
      )}
    </div>
  );
}
