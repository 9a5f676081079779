import { Hub } from "../rpc/hub.ts";
import { serveStdio } from "../rpc/stdio.ts";
import { endRequested, surviveFaults } from "./exit.ts";

export async function stdio(): Promise<void> {
  surviveFaults();
  const hub = new Hub();
  const code = await Promise.race([serveStdio(hub).then(() => 0), endRequested()]);
  await hub.dispose();
  // The host has let go, and may never read what is left to write.
  process.exit(code);
}
