import { Provider } from "jotai";
import { createRoot } from "react-dom/client";
import { loadIdeParts } from "../ide/slots.tsx";
import { warmUpParser } from "../markdown/block-stream.ts";
import { followAddressBar } from "../navigation/navigation.ts";
import { syncPreferences } from "../preferences/preferences.ts";
import { store } from "../rpc/store.ts";
import { isSettingsTab } from "../settings/open.ts";
import { App } from "./App.tsx";
import { followSessions } from "./follow-sessions.ts";
import { listenForShortcuts } from "./shortcuts.ts";

syncPreferences();
followAddressBar();
if (!isSettingsTab) {
  followSessions();
  listenForShortcuts();
}
void loadIdeParts();
window.requestIdleCallback?.(warmUpParser);

createRoot(document.getElementById("root") as HTMLElement).render(
  <Provider store={store}>
    <App />
  </Provider>,
);
