import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ProblemError } from "@wavedeck/protocol";
import { PRIVATE_FILE, PRIVATE_FOLDER, writePrivate } from "../system/files.ts";
import { tryLock } from "../system/lock.ts";
import { deckPath } from "../system/paths.ts";
import { bundleFolder, daemonFile, daemonFolder, daemonName, SOCKET } from "./layout.ts";

const BUILD_KEPT_MS = 30 * 24 * 3600 * 1000;

/** Makes this process the user's one daemon, unless another is. One that is ending has no socket, and is waited for. */
export async function claimDaemon(): Promise<boolean> {
  for (let attempt = 0; attempt < 300; attempt++) {
    if (await tryLock(daemonName())) {
      // At once, or a rival would take the socket that a dead daemon left for ours.
      rmSync(daemonFile(SOCKET), { force: true });
      return true;
    }
    if (attempt >= 10 && existsSync(daemonFile(SOCKET))) return false;
    await sleep(100);
  }
  throw new ProblemError("busy", `Another daemon holds the lock but has no socket. Its id is in ${daemonFile("pid")}.`);
}

export async function listenPrivately(serve: (socket: Socket) => void): Promise<void> {
  mkdirSync(daemonFolder(), { recursive: true, mode: PRIVATE_FOLDER });
  chmodSync(daemonFolder(), PRIVATE_FOLDER);
  writePrivate(daemonFile("pid"), `${process.pid}\n`);
  process.chdir(daemonFolder());
  await once(createServer(serve).listen(SOCKET), "listening");
  chmodSync(SOCKET, PRIVATE_FILE);
  process.chdir(homedir());
}

export async function deleteOldBuilds(): Promise<void> {
  const folder = deckPath("remote", "builds");
  for (const path of existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []) {
    const usedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (path !== bundleFolder && Date.now() - usedAt > BUILD_KEPT_MS) await rm(path, { recursive: true, force: true });
  }
}
