import { spawn } from "node:child_process";
import { once } from "node:events";
import { openSync, readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { constants, homedir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { bundleFolder, daemonFile, SSH_AGENT } from "./layout.ts";
import { loginEnv } from "./login-env.ts";

const LONGEST_SOCKET_PATH = 103;

const wavedeck = join(bundleFolder, "wavedeck.js");

/** On a host: starts the daemon apart from this login, and waits until it or a rival answers. */
export async function startDaemon(reach: () => Promise<Socket | undefined>): Promise<Socket> {
  const logPath = daemonFile("log");
  const env = await loginEnv();
  const forwarded = env.SSH_AUTH_SOCK && env.SSH_AUTH_SOCK === process.env.SSH_AUTH_SOCK;
  if (forwarded && Buffer.byteLength(daemonFile(SSH_AGENT)) <= LONGEST_SOCKET_PATH)
    env.SSH_AUTH_SOCK = daemonFile(SSH_AGENT);
  const log = openSync(logPath, "a", 0o600);
  const daemon = spawn(process.execPath, [wavedeck, "host-daemon"], {
    env,
    detached: true,
    stdio: ["ignore", log, log],
  });
  daemon.unref();
  for (;;) {
    const ended = daemon.exitCode ?? daemon.signalCode;
    const socket = await reach();
    if (socket) return socket;
    if (ended !== null)
      throw new Error(`${readFileSync(logPath, "utf8").slice(-2000)}\nIts daemon ended; see ${logPath}.`);
    await sleep(20);
  }
}

/** What `wavedeck run --host` sends, as one line. */
export interface Order {
  args: string[];
  input: string;
}

/** On a host: runs the command that arrives on standard input, and stops it when that input ends. */
export async function runCommand(): Promise<void> {
  const lines = createInterface(process.stdin);
  const left = once(lines, "close");
  const [[line], env] = await Promise.all([once(lines, "line"), loginEnv()]);
  const { args, input }: Order = JSON.parse(line);
  const command = spawn(process.execPath, [wavedeck, ...args], {
    env,
    cwd: homedir(),
    stdio: ["pipe", "inherit", "inherit"],
  });
  command.stdin.on("error", () => {}).end(input);
  void left.then(() => command.kill("SIGINT"));
  await once(command, "exit");
  process.exit(command.exitCode ?? 128 + constants.signals[command.signalCode ?? "SIGKILL"]);
}
