import { once } from "node:events";
import { ErrorCodes } from "vscode-jsonrpc/node";
import { FrameReader, frame } from "./frames.ts";
import type { Hub } from "./hub.ts";
import { Peer } from "./peer.ts";

/** Serves one client until it closes stdin or stops reading stdout for good. */
export async function serveStdio(hub: Hub): Promise<void> {
  const { stdin, stdout } = process;
  const peer = new Peer(hub, (text) => new Promise((resolve) => stdout.write(frame(text), () => resolve())));
  const reader = new FrameReader({
    message: (text) => peer.receive(text),
    oversized: (bytes) => peer.refuseOversized(bytes),
    malformed: (cause) => peer.refuse(ErrorCodes.ParseError, "invalid", cause),
  });
  stdin.on("data", (chunk: Buffer) => reader.push(chunk));
  await Promise.race([once(stdin, "end"), once(stdout, "error")]).catch(() => {});
  await peer.answered();
}
