import { serveDaemon } from "../rpc/daemon.ts";
import { Hub } from "../rpc/hub.ts";
import { endRequested, surviveFaults } from "./exit.ts";

export async function daemon(): Promise<void> {
  surviveFaults();
  const hub = new Hub();
  await serveDaemon(hub, endRequested());
  await hub.dispose();
  process.exit(0);
}
