import { Provider } from "jotai";
import { createRoot } from "react-dom/client";
import { warmUpParser } from "../markdown/block-stream.ts";
import { followAddressBar } from "../navigation/navigation.ts";
import { reportShownChats } from "../navigation/shown.ts";
import { syncPreferences } from "../preferences/preferences.ts";
import { store } from "../rpc/store.ts";
import { App } from "./App.tsx";

syncPreferences();
followAddressBar();
reportShownChats();
window.requestIdleCallback?.(warmUpParser);

createRoot(document.getElementById("root") as HTMLElement).render(
  <Provider store={store}>
    <App />
  </Provider>,
);
