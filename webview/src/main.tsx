import "./ui/theme.css";
import "./ui/base.css";
import "./ui/controls.css";
import "./ui/popups.css";
import { Provider } from "jotai";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";
import { followAddressBar } from "./navigation/navigation.ts";
import { syncPreferences } from "./preferences/preferences.ts";
import { localHost } from "./rpc/hosts.ts";
import { store } from "./rpc/store.ts";

void localHost.stayConnected();
syncPreferences();
followAddressBar();

createRoot(document.getElementById("root") as HTMLElement).render(
  <Provider store={store}>
    <App />
  </Provider>,
);
