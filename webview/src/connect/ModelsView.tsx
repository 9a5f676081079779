import { useSetAtom } from "jotai";
import type { ReactNode } from "react";
import { screenAtom } from "../navigation/navigation.ts";
import type { Host } from "../rpc/host.ts";
import { IconButton } from "../ui/Button.tsx";
import { ConnectScreen } from "./ConnectScreen.tsx";
import { useMessages } from "./messages.ts";

/** The connect screen as a page of its own, for after the first run. */
export function ModelsView({ host }: { host: Host }): ReactNode {
  const t = useMessages();
  const setScreen = useSetAtom(screenAtom);
  const close = (): void => setScreen("chat");
  return (
    <>
      <div className="toolbar">
        <h1 className="grow">{t.title}</h1>
        <IconButton icon="close" label={t.backToChat} onClick={close} autoFocus />
      </div>
      <ConnectScreen host={host} onConnected={close} />
    </>
  );
}
