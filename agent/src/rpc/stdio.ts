import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { ErrorCodes } from "vscode-jsonrpc/node";
import { FrameReader, frame } from "../system/frames.ts";
import type { Hub } from "./hub.ts";
import { Peer } from "./peer.ts";

export function framedPeer(hub: Hub, input: Readable, output: Writable): Peer {
  const peer = new Peer(hub, (text) => new Promise((resolve) => output.write(frame(text), () => resolve())));
  const reader = new FrameReader({
    message: (text) => peer.receive(text),
    oversized: (bytes) => peer.refuseOversized(bytes),
    malformed: (cause) => peer.refuse(ErrorCodes.ParseError, "invalid", cause),
  });
  input.on("data", (chunk: Buffer) => reader.push(chunk));
  return peer;
}

/** Serves one client until it closes stdin or stops reading stdout for good. */
export async function serveStdio(hub: Hub): Promise<void> {
  const { stdin, stdout } = process;
  const peer = framedPeer(hub, stdin, stdout);
  await Promise.race([once(stdin, "end"), once(stdout, "error")]).catch(() => {});
  await peer.answered();
}
