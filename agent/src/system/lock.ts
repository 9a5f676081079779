import { hash } from "node:crypto";
import { closeSync, constants, mkdirSync, openSync, realpathSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ProblemError } from "@wavedeck/protocol";
import { errorCode, PRIVATE_FILE, PRIVATE_FOLDER, storageError } from "./files.ts";
import { deckPath } from "./paths.ts";

export type Release = () => void;

/**
 * Takes a lock that the kernel drops when this process ends, however it ends, and that never expires before.
 * Node has no flock, so each system's nearest equal stands in. Undefined if someone holds it.
 */
export async function tryLock(name: string): Promise<Release | undefined> {
  const folder = deckPath("locks");
  try {
    mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
    const path = join(realpathSync.native(folder), name);
    return process.platform === "darwin" ? openExclusively(path) : await claimSocketName(path);
  } catch (error) {
    if (errorCode(error) === "EADDRINUSE" || errorCode(error) === "EAGAIN") return undefined;
    throw storageError("write", folder, error);
  }
}

/** For the moment that it takes to read, change and write a shared file. */
export async function withLock<T>(name: string, change: () => T | Promise<T>): Promise<T> {
  for (let attempt = 0; attempt < 500; attempt++) {
    const release = await tryLock(name);
    if (release) {
      try {
        return await change();
      } finally {
        release();
      }
    }
    await sleep(10);
  }
  throw new ProblemError("busy", `Another Wavedeck process keeps the ${name} file locked. Try again.`);
}

const O_EXLOCK = 0x20;

function openExclusively(path: string): Release {
  const fd = openSync(path, constants.O_CREAT | constants.O_RDWR | constants.O_NONBLOCK | O_EXLOCK, PRIVATE_FILE);
  return () => closeSync(fd);
}

function claimSocketName(path: string): Promise<Release> {
  const name = `wavedeck-${hash("sha256", path)}`;
  // Some Node versions pad an abstract name and some do not; one that fills the field is the same in all.
  const address = process.platform === "win32" ? `\\\\.\\pipe\\${name}` : `\0${name}`.padEnd(108, "-");
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy()).unref();
    server.on("error", reject).listen({ path: address, exclusive: true }, () => resolve(() => server.close()));
  });
}
