import { join } from "node:path";
import { createServer } from "vite";
import { serve } from "../../agent/src/cli/serve.ts";
import { repositoryRoot } from "./harness.ts";

// The agent from its source, with Vite in place of the built webview.
const vite = await createServer({
  root: join(repositoryRoot, "webview"),
  server: { middlewareMode: true, hmr: { host: "127.0.0.1" } },
});
await serve(process.argv[2], { open: true, assets: vite.middlewares });
