import { setTimeout as sleep } from "node:timers/promises";
import { type DaemonStatus, toProblem } from "@wavedeck/protocol";
import type { Connection } from "./connection.ts";
import { readBuild } from "./layout.ts";

const POLL_MS = 1000;

/**
 * Shows another build's daemon until it is gone. An idle one makes way for a newer build at once. Any other build waits
 * until nobody is connected to it, or two would replace each other forever.
 */
export async function outwait(
  connection: Connection,
  first: DaemonStatus,
  show: (status: DaemonStatus) => void,
): Promise<void> {
  const newer = readBuild().version.localeCompare(first.version, "en", { numeric: true }) > 0;
  let unusedBefore = false;
  try {
    for (let daemon = first; ; daemon = await connection.status()) {
      const idle = daemon.sessions.length === 0;
      const unused = idle && daemon.clients === 0;
      // One look is not enough: whoever has just started the daemon is yet to join it.
      if (((idle && newer) || (unused && unusedBefore)) && (await makesWay(connection))) return;
      if (!unused || unusedBefore) show(daemon);
      unusedBefore = unused;
      await Promise.race([sleep(POLL_MS, undefined, { ref: false }), connection.ended]);
    }
  } catch (error) {
    if (toProblem(error).code !== "disconnected") throw error;
  }
}

/** It refuses if a turn has begun since. */
const makesWay = (connection: Connection): Promise<boolean> =>
  connection.ask("daemon/replace", {}).then(
    () => true,
    () => false,
  );
