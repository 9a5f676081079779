import { Provider } from "jotai";
import { createRoot } from "react-dom/client";
import { loadIdeParts } from "../ide/slots.tsx";
import { keepLayout } from "../navigation/layout.ts";
import { followAddressBar } from "../navigation/navigation.ts";
import { syncPreferences } from "../preferences/preferences.ts";
import { followRemotes } from "../rpc/remotes.ts";
import { store } from "../rpc/store.ts";
import { isSettingsTab } from "../settings/open.ts";
import { loadConversationCode } from "../transcript/entry.tsx";
import { App } from "./App.tsx";
import { followSessions } from "./follow-sessions.ts";
import { listenForShortcuts } from "./shortcuts.ts";

syncPreferences();
followRemotes();
followAddressBar();
if (!isSettingsTab) {
  keepLayout();
  followSessions();
  listenForShortcuts();
  window.requestIdleCallback?.(loadConversationCode, { timeout: 500 });
}
void loadIdeParts();

createRoot(document.getElementById("root") as HTMLElement).render(
  <Provider store={store}>
    <App />
  </Provider>,
);
