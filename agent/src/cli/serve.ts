import type { RequestListener } from "node:http";
import { join } from "node:path";
import { webviewAssets } from "../rpc/assets.ts";
import { Hub } from "../rpc/hub.ts";
import { serveWeb } from "../rpc/server.ts";
import { pickFolder } from "../sessions/folders.ts";
import { openBrowser } from "./browser.ts";
import { endRequested, exit, surviveFaults } from "./exit.ts";

export interface ServeOptions {
  port?: number;
  open: boolean;
  allowHost?: string[];
  assets?: RequestListener;
}

export async function serve(dir: string | undefined, options: ServeOptions): Promise<void> {
  const { port, open, allowHost, assets = webviewAssets(join(import.meta.dirname, "webview")) } = options;
  if (dir !== undefined) pickFolder(dir);
  const hub = new Hub();
  const ended = endRequested();
  const { url, oneTimeUrl } = await serveWeb(hub, assets, port, allowHost);
  surviveFaults();
  console.log(url);
  console.error("Wavedeck is running at this address. Press Ctrl+C to stop it.");
  if (open) void openBrowser(oneTimeUrl);
  const code = await ended;
  await hub.dispose();
  await exit(code);
}
