import "./ui/theme.css";
import "./ui/base.css";
import "./ui/controls.css";
import "./ui/popups.css";
import { setupAtomOf } from "./connect/setup.ts";
import { ide } from "./ide/ide.ts";
import { collectFromIde } from "./ide/inbox.ts";
import { applyTheme } from "./ide/theme.ts";
import { localHost } from "./rpc/hosts.ts";

// This much is small and needs no React, so the handshake runs while the browser compiles the rest.
void localHost.stayConnected();
setupAtomOf(localHost);
collectFromIde(localHost);
ide?.onTheme(applyTheme);
void import("./app/mount.tsx");
