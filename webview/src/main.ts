import "./ui/theme.css";
import "./ui/base.css";
import "./ui/controls.css";
import "./ui/popups.css";
import { setupAtomOf } from "./connect/setup.ts";
import { ide } from "./ide/ide.ts";
import { collectFromIde } from "./ide/inbox.ts";
import { applyTheme } from "./ide/theme.ts";
import { localHost } from "./rpc/hosts.ts";
import { store } from "./rpc/store.ts";

const LONGEST_WAIT_MS = 120;

// This much is small and needs no React, so the handshake runs while the browser compiles the rest.
void localHost.stayConnected();
collectFromIde(localHost);
ide?.onTheme(applyTheme);

// Running the rest takes this thread for a while, and would hold up a handshake that had not yet got its answers.
const mount = (): void => void import("./app/mount.tsx");
store.sub(setupAtomOf(localHost), mount);
setTimeout(mount, LONGEST_WAIT_MS);
