import { once } from "node:events";
import { mkdirSync, renameSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { bundleFolder, daemonFolder, MARK, SOCKET, SSH_AGENT } from "../remote/layout.ts";

/** What a link runs on the host. It is a program of its own, as it must start in no more time than ssh takes. */
const say = (word: string): void => void process.stdout.write(`\n${MARK}${word}\n`);

function reachDaemon(): Promise<Socket | undefined> {
  const socket = connect(SOCKET);
  return once(socket, "connect").then(
    () => socket,
    () => undefined,
  );
}

async function attach(): Promise<void> {
  mkdirSync(daemonFolder(), { recursive: true, mode: 0o700 });
  process.chdir(daemonFolder());
  if (process.env.SSH_AUTH_SOCK) {
    const draft = `${SSH_AGENT}.${process.pid}`;
    symlinkSync(process.env.SSH_AUTH_SOCK, draft);
    renameSync(draft, SSH_AGENT);
  }
  let socket = await reachDaemon();
  if (!socket) {
    say("starting");
    socket = await (await import("../remote/launch.ts")).startDaemon(reachDaemon);
  }
  say("entered");
  const leave = (): void => void process.stdout.write("", () => process.exit());
  process.stdout.on("error", () => process.exit());
  process.stdin.on("end", leave).pipe(socket).on("error", leave).on("close", leave).pipe(process.stdout);
}

async function main(): Promise<void> {
  if (Number.parseInt(process.versions.node, 10) < 26) {
    rmSync(join(bundleFolder, "node"));
    throw new Error(`Its Node.js is now ${process.version}. Connect again to look for version 26 or later.`);
  }
  // Builds that nobody has used for long are deleted.
  utimesSync(bundleFolder, new Date(), new Date());
  if (process.argv[2] === "attach") return attach();
  say("entered");
  await (await import("../remote/launch.ts")).runCommand();
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
