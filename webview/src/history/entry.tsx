import { type ReactNode, useState } from "react";
import { defineMessages } from "../i18n/messages.ts";
import { withKeys } from "../navigation/keys.ts";
import { lazyView } from "../navigation/lazy.tsx";
import { openChat, openChatAtom, screenAtom } from "../navigation/navigation.ts";
import { store } from "../rpc/store.ts";
import { IconButton } from "../ui/Button.tsx";
import { Loading } from "../ui/Loading.tsx";

// This file is all of History that the first load carries.
const HistoryView = lazyView(async () => (await import("./HistoryView.tsx")).HistoryView, <Loading />);

const useMessages = defineMessages({ en: { history: "History" }, "zh-CN": { history: "历史" } });

export const openHistory = (): void => store.set(screenAtom, "history");

export function HistoryButton(): ReactNode {
  const t = useMessages();
  return <IconButton icon="history" label={t.history} title={withKeys(t.history, "H")} onClick={openHistory} />;
}

export function HistoryPage(): ReactNode {
  const chat = store.get(openChatAtom);
  const [host, setHost] = useState(chat.host);
  return <HistoryView key={host.id} host={host} onHost={setHost} onLeave={() => openChat(chat)} />;
}
