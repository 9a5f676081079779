import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type DaemonStatus, daemonRequests, ProblemError } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { bundleFolder, daemonFolder, daemonName, readBuild, SOCKET } from "../remote/layout.ts";
import { Pulse } from "../remote/pulse.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER, readCache, writePrivate } from "../system/files.ts";
import { tryLock } from "../system/lock.ts";
import { deckPath } from "../system/paths.ts";
import type { Hub } from "./hub.ts";
import type { Peer } from "./peer.ts";
import { framedPeer } from "./stdio.ts";

const IDLE_SECONDS = 600;
const CHECK_MS = 1000;
const BUILD_KEPT_MS = 30 * 24 * 3600 * 1000;

const inFolder = (name: string): string => join(daemonFolder(), name);

/** Serves this user's links until it is idle, replaced or told to end. Returns at once if another daemon does. */
export async function serveDaemon(hub: Hub, endRequested: Promise<unknown>): Promise<void> {
  if (!(await claim())) return;
  const { version, build } = readBuild();
  const sessions = await hub.sessions();
  const sockets = new Set<Socket>();
  /** The links of this build, as against those that only wait for it to end. */
  const joined = new Map<Socket, Peer>();
  const replaced = Promise.withResolvers<void>();
  let ending = false;

  const underWay = (): DaemonStatus["sessions"] =>
    sessions.underWay().map(({ id, cwd, transcript, asks }) => ({
      id,
      cwd,
      title: transcript.state.title,
      asks: asks.open,
    }));

  /** A message that has only just arrived is about to start a turn, so those get their answers first. */
  async function settledIdle(): Promise<boolean> {
    if (underWay().length > 0) return false;
    const links = [...joined];
    for (const [socket] of links) socket.pause();
    await Promise.all(links.map(([, peer]) => peer.answered()));
    for (const [socket] of links) socket.resume();
    return underWay().length === 0;
  }

  function end(): void {
    ending = true;
    rmSync(inFolder(SOCKET), { force: true });
    for (const socket of joined.keys()) socket.destroy();
  }

  function serve(socket: Socket): void {
    if (ending) return void socket.destroy();
    const peer = framedPeer(hub, socket, socket);
    const pulse = new Pulse(socket, () => socket.destroy());
    sockets.add(socket);
    socket.on("error", () => {}).on("data", () => pulse.heard());
    socket.on("close", () => {
      pulse[Symbol.dispose]();
      sockets.delete(socket);
      joined.delete(socket);
      peer.close();
    });
    peer.connection.onNotification("daemon/join", () => void joined.set(socket, peer));
    peer.serve(daemonRequests, "daemon/status", () => ({
      version,
      build,
      clients: joined.size - Number(joined.has(socket)),
      sessions: underWay(),
    }));
    peer.serve(daemonRequests, "daemon/answer", ({ sessionId, askId, answer }) =>
      sessions.get(sessionId).asks.answer(askId, answer),
    );
    peer.serve(daemonRequests, "daemon/replace", async ({ stopTurns }) => {
      if (!stopTurns && !(await settledIdle()))
        throw new ProblemError("busy", "A session is still running there. Wait for it, or have it stopped.");
      end();
      void peer.answered().then(replaced.resolve);
    });
  }

  async function idle(): Promise<void> {
    const patience = (Number(process.env.WAVE_DAEMON_IDLE_SECONDS) || IDLE_SECONDS) * 1000;
    for (let waited = 0; waited < patience; ) {
      await sleep(CHECK_MS);
      if (underWay().length > 0 || sockets.size > 0) waited = 0;
      // Without its socket nobody can reach it, and its lock keeps a successor out.
      else waited = existsSync(inFolder(SOCKET)) ? waited + CHECK_MS : patience;
    }
  }

  // The session that finished overnight is still news in the morning.
  for (const id of readCache(inFolder("unread.json"), z.array(z.string())) ?? []) sessions.unread.add(id);
  rmSync(inFolder("unread.json"), { force: true });
  await listen(serve);
  void deleteOldBuilds();
  await Promise.race([endRequested, replaced.promise, idle()]);
  end();
  if (sessions.unread.size > 0) writePrivate(inFolder("unread.json"), JSON.stringify([...sessions.unread]));
  rmSync(inFolder("pid"), { force: true });
}

/** A daemon that is ending has no socket, and is waited for. */
async function claim(): Promise<boolean> {
  for (let attempt = 0; attempt < 300; attempt++) {
    if (await tryLock(daemonName())) return true;
    // By now a rival has had the time to replace a socket that a dead one left.
    if (attempt >= 10 && existsSync(inFolder(SOCKET))) return false;
    await sleep(100);
  }
  throw new ProblemError("busy", `Another daemon holds the lock but has no socket. Its id is in ${inFolder("pid")}.`);
}

async function listen(serve: (socket: Socket) => void): Promise<void> {
  mkdirSync(daemonFolder(), { recursive: true, mode: PRIVATE_FOLDER });
  chmodSync(daemonFolder(), PRIVATE_FOLDER);
  writePrivate(inFolder("pid"), `${process.pid}\n`);
  rmSync(inFolder(SOCKET), { force: true });
  process.chdir(daemonFolder());
  await once(createServer(serve).listen(SOCKET), "listening");
  chmodSync(SOCKET, PRIVATE_FILE);
  process.chdir(homedir());
}

async function deleteOldBuilds(): Promise<void> {
  const folder = deckPath("remote", "builds");
  for (const path of existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []) {
    const usedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (path !== bundleFolder && Date.now() - usedAt > BUILD_KEPT_MS) await rm(path, { recursive: true, force: true });
  }
}
