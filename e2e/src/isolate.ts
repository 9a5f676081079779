import { spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";

const LOOPBACK_ONLY = ["--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

/**
 * Makes sure that other people's programs can reach nothing but this machine, by running this script again in a
 * network namespace and exiting with it. False where the system offers none.
 */
export function isolateNetwork(): boolean {
  if (
    Object.values(networkInterfaces())
      .flat()
      .every((address) => address?.internal)
  )
    return true;
  if (spawnSync("unshare", [...LOOPBACK_ONLY, "true"]).status !== 0) return false;
  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  process.exit(spawnSync("unshare", [...LOOPBACK_ONLY, ...command], { stdio: "inherit" }).status ?? 1);
}
