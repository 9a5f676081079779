import { existsSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type DaemonStatus, daemonRequests, ProblemError } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { daemonFile, readBuild, SOCKET } from "../remote/layout.ts";
import { Pulse } from "../remote/pulse.ts";
import { claimDaemon, deleteOldBuilds, listenPrivately } from "../remote/tenancy.ts";
import { readCache, writePrivate } from "../system/files.ts";
import type { Hub } from "./hub.ts";
import type { Peer } from "./peer.ts";
import { framedPeer } from "./stdio.ts";

const IDLE_SECONDS = 600;
const CHECK_MS = 1000;

/** Serves this user's links until it is idle, replaced or told to end. Returns at once if another daemon does. */
export async function serveDaemon(hub: Hub, endRequested: Promise<unknown>): Promise<void> {
  if (!(await claimDaemon())) return;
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
    rmSync(daemonFile(SOCKET), { force: true });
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
    for (let waited = 0; waited < patience;) {
      await sleep(CHECK_MS);
      if (underWay().length > 0 || sockets.size > 0) waited = 0;
      // Without its socket nobody can reach it, and its lock keeps a successor out.
      else waited = existsSync(daemonFile(SOCKET)) ? waited + CHECK_MS : patience;
    }
  }

  // The session that finished overnight is still news in the morning.
  for (const id of readCache(daemonFile("unread.json"), z.array(z.string())) ?? []) sessions.unread.add(id);
  rmSync(daemonFile("unread.json"), { force: true });
  await listenPrivately(serve);
  void deleteOldBuilds();
  await Promise.race([endRequested, replaced.promise, idle()]);
  end();
  if (sessions.unread.size > 0) writePrivate(daemonFile("unread.json"), JSON.stringify([...sessions.unread]));
  rmSync(daemonFile("pid"), { force: true });
}
