import { Readable, Writable } from "node:stream";
import { ndJsonStream } from "@agentclientprotocol/sdk";
import { serveAcp } from "../acp/server.ts";
import { endRequested, surviveFaults } from "./exit.ts";

export async function acp(): Promise<void> {
  surviveFaults();
  const input = Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>;
  const signalled = endRequested().then((code) => (process.exitCode = code));
  await serveAcp(ndJsonStream(Writable.toWeb(process.stdout), input), signalled);
  process.exit();
}
